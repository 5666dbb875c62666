#pragma once

#include <QObject>
#include <QString>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ui/model/file_loader.h"

namespace fscope::ui {

class Session;

/// Makes a session's documents of files, examples and data in memory.
class Opener : public QObject {
  Q_OBJECT

 public:
  struct Opening {
    Entry entry;
    bool hasSteps = false;
    /// Its steps are the user's earlier work: if they do not suit, it is kept for later and not opened.
    bool isRestored = false;
    bool makeCurrent = true;
    int replacedId = 0;                ///< Of a document whose place it takes.
    std::optional<Method> followedBy;  ///< Its image of the data opens next.
  };

  explicit Opener(Session& session) : session_(session) {}

  /// From now on, data that are opened without a recipe get this one.
  void setStandingRecipe(const Recipe& recipe) { standingRecipe_ = recipe; }

  /// These read in the background. With `recipe`, its input says how, and its steps are applied.
  void openFile(const Path& path, const std::optional<Recipe>& recipe = {});
  void openRaw(const Path& path, const ReadOptions& options);
  /// As a centred spectrum, and then as the coil-combined image of that.
  void openKSpace(const Origin& origin);
  void openExample(std::string_view name);

  /// An entry that cannot be opened is kept in unopened(), so that its steps are not lost.
  void restore(const Entry& entry, bool makeCurrent = true);
  const std::vector<Entry>& unopened() const { return unopened_; }
  void relocate(const Entry& entry, const Path& path);
  /// With the images that were to be made of it.
  void giveUp(const Entry& entry);

  /// Opens data that have no file.
  Document* adopt(Array data, const QString& name);

  /// Throws if a restored entry's steps do not suit the data.
  Document& add(const Opening& opening, const LoadedFile& file);

  /// Reads the file again, as a document that takes this one's place.
  void reload(const Document& document);

  void setChannel(Document& document, const std::string& channel);
  /// Reloads it. The steps go along unless the axes move.
  void setFrames(Document& document, std::optional<int> frames);
  void applyRecipe(Document& document, const Recipe& recipe);

  FileLoader& loader() { return loader_; }
  const FileLoader& loader() const { return loader_; }

 signals:
  void opened(const fscope::ui::Path& path);
  void choiceNeeded(const fscope::ChoiceNeeded& choice, const fscope::ui::ReadAnswer& answer,
                    const fscope::ui::Origin& origin);
  void entryFailed(const fscope::ui::Entry& entry, const QString& reason);

 private:
  void open(const Origin& origin, const std::optional<Recipe>& recipe = {});
  void read(Opening opening);
  void receive(const Opening& opening, const FileLoader::Reading& reading);
  void dropUnopened(int id);
  void mentionMethods(const Recipe& recipe);

  Session& session_;
  std::vector<Entry> unopened_;
  std::optional<Recipe> standingRecipe_;
  FileLoader loader_;
};

}  // namespace fscope::ui
