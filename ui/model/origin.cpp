#include "ui/model/origin.h"

#include <QRegularExpression>

#include "ui/model/wording.h"

namespace fscope::ui {

Origin originAt(const Path& path) {
  const Path file = absolutePath(path);
  return {.path = file, .name = text(file.filename().native()), .isFolder = isFolder(file)};
}

Path pathBeside(const Origin& origin, const QString& ending) {
  if (origin.path.empty())
    return absolutePath(origin.home /
                        toPath(origin.name.toLower().replace(QRegularExpression("\\W+"), "-") + ending));
  Path file = origin.path;
  if (file.extension() == ".gz") file.replace_extension();
  return file.replace_extension() += ending.toStdString();
}

}  // namespace fscope::ui
