#include "ui/model/paths.h"

#include <QByteArray>
#include <QLatin1String>
#include <system_error>

namespace fscope::ui {
namespace {
constexpr QLatin1String urlScheme("file://");
}  // namespace

bool isUtf8(const Path& path) { return QByteArray::fromStdString(path).isValidUtf8(); }

QString pathText(const Path& path) {
  if (isUtf8(path)) return QString::fromStdString(path);
  return urlScheme + QString::fromLatin1(QByteArray::fromStdString(path).toPercentEncoding("/"));
}

Path toPath(const QString& text) {
  if (!text.startsWith(urlScheme)) return text.toStdString();
  return QByteArray::fromPercentEncoding(text.mid(urlScheme.size()).toUtf8()).toStdString();
}

Path localPath(const QUrl& url) { return toPath(urlScheme + url.path(QUrl::FullyEncoded)); }

Path absolutePath(const Path& path) {
  std::error_code failure;
  const Path whole = std::filesystem::absolute(path, failure).lexically_normal();
  if (failure) return path;
  return whole.has_filename() ? whole : whole.parent_path();
}

bool isPresent(const Path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

bool isFolder(const Path& path) {
  std::error_code ignored;
  return std::filesystem::is_directory(path, ignored);
}

}  // namespace fscope::ui
