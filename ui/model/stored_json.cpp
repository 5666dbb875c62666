#include "ui/model/stored_json.h"

#include <QFile>
#include <QIODevice>
#include <QJsonDocument>
#include <QJsonParseError>
#include <string_view>

#include "core/io/atomic_file.h"
#include "ui/model/wording.h"

namespace fscope::ui {

QJsonObject readStoredJson(const QString& path, const QString& format, int version) {
  constexpr Index sizeLimit = 64 << 20;
  QFile file(path);
  if (!file.open(QIODevice::ReadOnly)) fail("cannot be read: {}", file.errorString());
  if (file.size() > sizeLimit) fail("is too large for a {} file", format);
  QJsonParseError problem;
  const QJsonObject content = QJsonDocument::fromJson(file.read(sizeLimit), &problem).object();
  if (problem.error != QJsonParseError::NoError)
    fail("is damaged: {} at byte {}", problem.errorString(), problem.offset);
  const int found = content["version"].toInt();
  if (content["format"] != format || found < 1) fail("is not a {} file", format);
  if (found > version)
    fail("has version {}, but this FourierScope reads up to version {}; update the program", found, version);
  return content;
}

void writeStoredJson(const QString& path, const QString& format, int version, QJsonObject content) {
  content["format"] = format;
  content["version"] = version;
  writeTextFile(toPath(path), QJsonDocument(content).toJson().toStdString());
}

QJsonValue member(const QJsonObject& object, const QString& key, QJsonValue::Type type) {
  constexpr std::string_view kinds[] = {"null", "true or false", "a number", "text", "a list", "an object"};
  QJsonValue value = object[key];
  if (!value.isUndefined() && value.type() != type) fail("'{}' must be {}", key, kinds[type]);
  return value;
}

}  // namespace fscope::ui
