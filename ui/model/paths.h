#pragma once

#include <QString>
#include <QUrl>
#include <filesystem>

// A file's name is bytes, and Qt's file classes lose those that are not UTF-8. So the window holds a Path,
// and makes text of it only to show or store it.
namespace fscope::ui {

using Path = std::filesystem::path;

/// Whether Qt's file classes and dialogs can name it.
bool isUtf8(const Path& path);

/// The path itself, or if that is not UTF-8 its URL, such as file:///data/caf%E9.tif.
QString pathText(const Path& path);

/// The inverse of pathText.
Path toPath(const QString& text);

/// As QUrl::toLocalFile, but it keeps every byte.
Path localPath(const QUrl& url);

/// Without dots or a final slash. Links are not followed.
Path absolutePath(const Path& path);

/// These are false for what cannot be reached.
bool isPresent(const Path& path);
bool isFolder(const Path& path);

}  // namespace fscope::ui
