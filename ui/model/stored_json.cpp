#include "ui/model/stored_json.h"

#include <QFile>
#include <QIODevice>
#include <QJsonDocument>
#include <QJsonParseError>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <string_view>
#include <system_error>

#include "core/io/atomic_file.h"
#include "ui/model/wording.h"

namespace fscope::ui {

QJsonObject readStoredJson(const Path& path, const QString& format, int version) {
  constexpr Index sizeLimit = 64 << 20;
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(path.c_str(), "rbe"), std::fclose);
  if (!stream) fail("cannot be read: {}", std::generic_category().message(errno));
  QFile file;
  if (isFolder(path) || !file.open(stream.get(), QIODevice::ReadOnly)) fail("is not a {} file", format);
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

void writeStoredJson(const Path& path, const QString& format, int version, QJsonObject content) {
  content["format"] = format;
  content["version"] = version;
  writeTextFile(path, QJsonDocument(content).toJson().toStdString());
}

QJsonValue member(const QJsonObject& object, const QString& key, QJsonValue::Type type) {
  constexpr std::string_view kinds[] = {"null", "true or false", "a number", "text", "a list", "an object"};
  QJsonValue value = object[key];
  if (!value.isUndefined() && value.type() != type) fail("'{}' must be {}", key, kinds[type]);
  return value;
}

}  // namespace fscope::ui
