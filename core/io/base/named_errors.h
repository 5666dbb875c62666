#pragma once

#include "core/io/io.h"

namespace fscope::io {

/// Runs `work`, and puts the file's name in front of any error, which keeps its kind.
template <class Work>
auto namingErrors(const std::filesystem::path& path, const Work& work) {
  const auto named = [&](const std::string& text) {
    const std::string name = path.string() + ": ";
    return text.starts_with(name) ? text : name + text;
  };
  try {
    return work();
  } catch (const Cancelled&) {
    throw;
  } catch (const ChoiceNeeded& error) {
    throw ChoiceNeeded(named(error.what()), error.kind, error.options);
  } catch (const UsageError& error) {
    throw UsageError(named(error.what()));
  } catch (const OutOfMemory& error) {
    throw OutOfMemory(named(error.what()));
  } catch (const std::bad_alloc&) {
    throw OutOfMemory(named("there is too little host memory for it"));
  } catch (const std::runtime_error& error) {
    throw Error(named(error.what()));
  }
}

/// For the errors that a supplied array meets later.
inline Array withErrorsNamed(const std::filesystem::path& path, const Array& array) {
  return array.guarded([path](const std::function<void()>& use) { namingErrors(path, use); });
}

}  // namespace fscope::io
