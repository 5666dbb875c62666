#include "core/methods/methods.h"

namespace fscope {

Method profileMethod();
Method peaksMethod();
Method fscMethod();
Method correlateMethod();
Method verifyMethod();
Method planMethod();
Method benchMethod();

const std::vector<Method>& allMethods() {
  static const std::vector<Method> methods{
      profileMethod(),    //
      peaksMethod(),      //
      fscMethod(),        //
      correlateMethod(),  //
      verifyMethod(),     //
      planMethod(),       //
      benchMethod(),
  };
  return methods;
}

}  // namespace fscope
