#pragma once

#include <memory>
#include <tuple>
#include <utility>

namespace fscope {

/// All that a result depends on, of whatever types: results with equal identities are equal. Cheap to copy.
/// The default is that of no result.
class Identity {
 public:
  Identity() = default;

  template <class... Parts>
  static Identity of(Parts... parts) {
    using Tuple = std::tuple<Parts...>;
    Identity identity;
    identity.parts_ = std::make_shared<const Tuple>(std::move(parts)...);
    identity.equal_ = &areEqual<Tuple>;
    return identity;
  }

  explicit operator bool() const { return parts_ != nullptr; }

  bool operator==(const Identity& other) const {
    return parts_ == other.parts_ || (equal_ == other.equal_ && equal_(parts_.get(), other.parts_.get()));
  }

 private:
  template <class Tuple>
  static bool areEqual(const void* one, const void* other) {
    return *static_cast<const Tuple*>(one) == *static_cast<const Tuple*>(other);
  }

  std::shared_ptr<const void> parts_;
  bool (*equal_)(const void*, const void*) = nullptr;
};

}  // namespace fscope
