#include "core/methods/methods.h"

namespace fscope {

Method profileMethod();
Method peaksMethod();
Method fscMethod();
Method correlateMethod();
Method compareMethod();
Method combineMethod();
Method convolveMethod();
Method deconvolveMethod();
Method alignMethod();
Method kSpaceMethod();
Method reduceMethod();
Method verifyMethod();
Method planMethod();
Method benchMethod();

const std::vector<Method>& allMethods() {
  static const std::vector<Method> methods{
      profileMethod(),     //
      peaksMethod(),       //
      fscMethod(),         //
      correlateMethod(),   //
      compareMethod(),     //
      combineMethod(),     //
      convolveMethod(),    //
      deconvolveMethod(),  //
      alignMethod(),       //
      kSpaceMethod(),      //
      reduceMethod(),      //
      verifyMethod(),      //
      planMethod(),        //
      benchMethod(),
  };
  return methods;
}

}  // namespace fscope
