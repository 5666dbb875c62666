#pragma once

#include "core/methods/base/lab.h"
#include "core/methods/methods.h"
#include "core/schedule/workbench.h"

// A method is a struct in a source file of its own in core/methods, and a row in list.cpp. It has
//
//   static constexpr MethodInfo info;
//   void parameters(Parameters& declare);
//   void check() const;  // only for rules that tie parameters together
//   Work plan(const MethodInputs& inputs, Demand& demand) const;
//
// `plan` reserves what the method needs, and returns what then runs, perhaps more than once. A method that is
// about the device itself has `Report run(Lab&) const` instead, and one that takes several runs, each with a
// demand of its own, `Report run(Lab&, const MethodInputs&) const`. If each frame of its image follows from
// that frame of the job's region alone, `bool keepsFramesApart(const MethodInputs&) const` lets a long stack
// stream.
namespace fscope {

using Work = std::function<Report(Workbench&)>;

inline Report runPlanned(Lab& lab, const Job& job, const Demand& demand, const Work& work) {
  Report report;
  lab.run(demand, {.provisional = job.provisional}, [&](Workbench& bench) { report = work(bench); });
  return report;
}

template <class Kind>
class MethodBody final : public Method::Body {
 public:
  std::unique_ptr<Body> clone() const override { return std::make_unique<MethodBody>(*this); }
  const MethodInfo& info() const override { return Kind::info; }
  Parameters parameters() override { return parametersOf(kind_); }
  void check() const override { checkParameters(kind_); }

  bool keepsFramesApart(const MethodInputs& inputs) const override {
    if constexpr (requires { kind_.keepsFramesApart(inputs); })
      return kind_.keepsFramesApart(inputs);
    else
      return false;
  }

  Report run(Lab& lab, const MethodInputs& inputs) const override {
    if constexpr (Kind::info.takes == MethodInfo::Takes::Nothing) {
      return kind_.run(lab);
    } else if constexpr (requires { kind_.run(lab, inputs); }) {
      return kind_.run(lab, inputs);
    } else {
      Demand demand;
      return runPlanned(lab, *inputs.job, demand, kind_.plan(inputs, demand));
    }
  }

 private:
  Kind kind_;
};

template <class Kind>
Method methodOf() {
  return Method(std::make_unique<MethodBody<Kind>>());
}

}  // namespace fscope
