#include "ui/model/command_copy.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QStringList>
#include <map>

#include "core/recipe/command.h"
#include "ui/model/repetition.h"
#include "ui/model/wording.h"

namespace fscope::ui {
namespace {

/// The clipboard holds text, so the shell makes the other bytes of a line that is not UTF-8. They stand
/// between single quotes, as does all that is not plain.
QString commandText(const std::string& line) {
  if (isUtf8(line)) return text(line);
  QString written;
  for (const unsigned char byte : line)
    written += byte < 0x80 ? QString(QChar(byte)) : say(R"sh('"$(printf '\{:o}')"')sh", byte);
  return written;
}

class CommandChain {
 public:
  explicit CommandChain(Session& session) : session_(session) {}

  void addExport(const Document& document, const Path& output) {
    const Job job = makeJob(document.file().array, document.exportRecipe());
    if (document.origin().derivation && job.outputLayer() == Layer::Image)
      return addMethod(*document.origin().derivation, output);
    add(commandWords(job, fileOf(document), output));
  }

  void addMethod(const Derivation& work, const Path& output) {
    const Document& first = *session_.find(work.parents.front());
    const Method method = withFiles(session_, work, [this](const Document& other) { return fileOf(other); });
    add(commandWords(makeJob(first.file().array, first.settledRecipe()), method, fileOf(first), output));
  }

  void copy() const {
    QGuiApplication::clipboard()->setText(lines_.join(" && "));
    emit session_.remarked("Copied: " + lines_.join(" && "));
  }

 private:
  void add(const std::vector<std::string>& words) { lines_ << commandText(commandLine(words)); }

  Path fileOf(const Document& document) {
    const Origin& origin = document.origin();
    if (!origin.path.empty()) return origin.path;
    if (files_.contains(document.id())) return files_.at(document.id());
    // Two images of one method and parent have one name.
    const auto namesakes = std::ranges::count_if(
        files_, [&](const auto& file) { return session_.find(file.first)->origin().name == origin.name; });
    const Path file = files_[document.id()] =
        pathBeside(origin, namesakes > 0 ? say("-image-{}.tif", namesakes + 1) : "-image.tif");
    if (origin.derivation)
      addMethod(*origin.derivation, file);
    else
      emit session_.noticed({say("{} has no file. The command works once the image is exported as {}.",
                                 origin.name, file.native())});
    return files_.at(document.id());
  }

  Session& session_;
  QStringList lines_;
  std::map<int, Path> files_;
};

}  // namespace

void copyAsCommand(Session& session, const Document& document, const Path& output) {
  CommandChain chain(session);
  if (session.attempt([&] { chain.addExport(document, output); })) chain.copy();
}

void copyAsCommand(Session& session, const Derivation& work, const Path& output) {
  CommandChain chain(session);
  if (session.attempt([&] { chain.addMethod(work, output); })) chain.copy();
}

}  // namespace fscope::ui
