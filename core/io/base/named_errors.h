#pragma once

#include "core/io/io.h"

namespace fscope::io {

/// Runs `work`, and puts the file's name in front of any error, which keeps its kind.
template <class Work>
auto namingErrors(const std::filesystem::path& path, const Work& work) {
  const auto named = [&](const char* text) { return path.string() + ": " + text; };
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

}  // namespace fscope::io
