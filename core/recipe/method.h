#pragma once

#include <memory>

#include "core/parameters/parameters.h"

// What a recipe needs to know of a method. core/methods/base/definition.h says how one is written.
namespace fscope {

class Lab;
struct MethodInputs;
struct Report;

struct MethodInfo {
  /// What it works on, besides the further inputs among its parameters.
  enum class Takes {
    Nothing,  ///< Its first parameter then stands where a file would.
    Data,     ///< An array as it is, which may be a saved spectrum.
    Signal,   ///< An array; a saved spectrum is transformed back first.
  };

  /// What the user is after, by which menus group the methods.
  enum class Aim { Measure, Compare, MakeImage, Check };

  /// When it reads a long stack in pieces, so that the engine should not fetch all of it first.
  enum class Pieces { Never, OfFrames, Always };

  About about;
  std::string_view example;  ///< Of its command.
  Takes takes = Takes::Data;
  /// The flags of the steps that it heeds, between spaces. It never heeds masks.
  std::string_view stepFlags;
  /// What it calls the image that it makes. Empty if it makes none.
  std::string_view image;
  /// It gives numbers; else the image is all.
  bool measures = true;
  Aim aim = Aim::Measure;
  /// Unless axes are named, it chooses them by a rule of its own.
  bool choosesAxes = false;
  /// Unless an inverse step says otherwise, it reads the data as InverseStep::centred() does.
  bool takesKSpace = false;
  /// The built-in example to try it on, if not any image will do.
  std::string_view sample;
  /// The flag that names its image's file, if -o is for its table. A batch then writes no image.
  std::string_view imageFlag;
  Pieces pieces = Pieces::Never;

  /// -o and a batch's folder are for its image.
  constexpr bool outputsImage() const { return !image.empty() && imageFlag.empty(); }
};

/// A method with values for its parameters: a plain value, like a step.
class Method {
 public:
  class Body {
   public:
    virtual ~Body() = default;
    virtual std::unique_ptr<Body> clone() const = 0;
    virtual const MethodInfo& info() const = 0;
    virtual Parameters parameters() = 0;
    virtual void check() const = 0;
    virtual bool keepsFramesApart(const MethodInputs& inputs) const = 0;
    virtual Report run(Lab& lab, const MethodInputs& inputs) const = 0;
  };

  explicit Method(std::unique_ptr<Body> body) : body_(std::move(body)) {}
  Method(const Method& other) : body_(other.body_->clone()) {}
  Method(Method&&) = default;
  Method& operator=(Method other) {
    body_ = std::move(other.body_);
    return *this;
  }
  ~Method() = default;

  const MethodInfo& info() const { return body_->info(); }
  std::string name() const { return std::string(info().about.name); }
  const Body& body() const { return *body_; }
  Parameters parameters() { return body_->parameters(); }

  /// A parameter as typed.
  std::string text(std::string_view key) const { return body_->parameters().named(key).text(); }
  Method with(std::string_view key, std::string_view typed) const;

  /// The parameters that name further inputs, in the order of MethodInputs::others.
  std::vector<Parameter> otherInputs();

  bool operator==(const Method& other) const;

 private:
  std::unique_ptr<Body> body_;
};

}  // namespace fscope
