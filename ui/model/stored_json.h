#pragma once

#include <QJsonObject>
#include <QJsonValue>
#include <QString>

#include "ui/model/paths.h"

// What the window's stored formats share: a JSON object that names its format and version.
namespace fscope::ui {

/// Throws, with the cause, if the file cannot be read, is not of this format or is of a newer version.
QJsonObject readStoredJson(const Path& path, const QString& format, int version);

/// The file appears whole or not at all.
void writeStoredJson(const Path& path, const QString& format, int version, QJsonObject content);

/// The value of a key, or an undefined one if it is missing. Throws if it has another type.
QJsonValue member(const QJsonObject& object, const QString& key, QJsonValue::Type type);

}  // namespace fscope::ui
