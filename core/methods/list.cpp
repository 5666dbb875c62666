#include "core/methods/methods.h"

namespace fscope {

Method profileMethod();
Method peaksMethod();
Method fscMethod();
Method correlateMethod();
Method reduceMethod();
Method verifyMethod();
Method planMethod();
Method benchMethod();

const std::vector<Method>& allMethods() {
  static const std::vector<Method> methods{
      profileMethod(),    //
      peaksMethod(),      //
      fscMethod(),        //
      correlateMethod(),  //
      reduceMethod(),     //
      verifyMethod(),     //
      planMethod(),       //
      benchMethod(),
  };
  return methods;
}

}  // namespace fscope
