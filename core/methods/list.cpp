#include "core/methods/methods.h"

namespace fscope {

Method profileMethod();
Method peaksMethod();
Method mtfMethod();
Method demodulateMethod();
Method strainMethod();
Method mapMethod();
Method ctfMethod();
Method resolutionMethod();
Method spectrogramMethod();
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
      profileMethod(),      //
      peaksMethod(),        //
      mtfMethod(),          //
      demodulateMethod(),   //
      strainMethod(),       //
      mapMethod(),          //
      ctfMethod(),          //
      resolutionMethod(),   //
      fscMethod(),          //
      correlateMethod(),    //
      compareMethod(),      //
      combineMethod(),      //
      convolveMethod(),     //
      deconvolveMethod(),   //
      alignMethod(),        //
      kSpaceMethod(),       //
      spectrogramMethod(),  //
      reduceMethod(),       //
      verifyMethod(),       //
      planMethod(),         //
      benchMethod(),
  };
  return methods;
}

}  // namespace fscope
