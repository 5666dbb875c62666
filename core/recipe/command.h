#pragma once

#include <string>
#include <vector>

#include "core/recipe/job.h"

namespace fscope {

/// The words after `fscope` that write the job's output, as Recipe::output describes it, to a file.
std::vector<std::string> commandWords(const Job& job, const std::string& inputPath,
                                      const std::string& outputPath);

/// The same for a method on the job. Its further inputs are those that its parameters name.
std::vector<std::string> commandWords(const Job& job, Method method, const std::string& inputPath,
                                      const std::string& outputPath);

/// One line for a POSIX shell, `fscope` included, with every word quoted as it needs.
std::string commandLine(const std::vector<std::string>& words);

}  // namespace fscope
