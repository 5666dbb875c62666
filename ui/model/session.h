#pragma once

#include <QObject>
#include <QString>
#include <QTimer>
#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/engine/sizes.h"
#include "ui/model/file_loader.h"

namespace fscope::ui {

enum class Tool { Pan, Region, Spot, Ring, Wedge, Lattice, Line };

constexpr bool drawsMasks(Tool tool) { return tool >= Tool::Spot && tool <= Tool::Lattice; }

/// Something that the user should read, with buttons for what can be done about it.
struct Notice {
  struct Remedy {
    QString caption;  ///< An ampersand marks its key.
    std::function<void()> apply;
  };

  QString text;
  bool isError = false;
  std::vector<Remedy> remedies;
};

/// The open documents and the threads that serve them: the window's state without its widgets.
class Session : public QObject {
  Q_OBJECT

 public:
  /// Throws if a device that is asked for by name cannot be used.
  explicit Session(const EngineOptions& options);

  Tasks& tasks() { return tasks_; }

  const std::vector<std::unique_ptr<Document>>& documents() const { return documents_; }
  Document* current() const { return current_; }
  void setCurrent(Document* document);

  /// These change the current document, if there is one.
  template <class Change>
  void changeView(const Change& change) {
    if (current_ != nullptr) current_->changeView(change);
  }
  bool changeRecipe(const std::function<void(Recipe&)>& change, const QString& mergeKey = {});

  /// The open document that holds these data, or null.
  Document* find(int dataId) const;

  /// Reads in the background. With `recipe`, its input says how, and its steps are applied.
  void open(const Source& source, const std::optional<Recipe>& recipe = {});
  /// From now on, data that are opened without a recipe get this one.
  void setStandingRecipe(const Recipe& recipe) { standingRecipe_ = recipe; }
  void openFile(const Path& path, const std::optional<Recipe>& recipe = {});
  void openRaw(const Path& path, const ReadOptions& options);
  void openExample(std::string_view name);

  /// As open, but an entry that cannot be opened is kept in unopened(), so that its steps are not lost.
  void restore(const Entry& entry, bool makeCurrent = true);
  const std::vector<Entry>& unopened() const { return unopened_; }
  void relocate(const Entry& entry, const Path& path);
  void dropUnopened(const Entry& entry);

  /// Opens data that have no file.
  Document* adopt(Array data, const QString& name);

  /// Opens the centred correlation of two documents, or of one with itself.
  void openCorrelation(const Document& first, const Document& second);

  /// Finds the document's peaks in the background, and adds a spot that removes each.
  void removePeaks(Document& document);

  void setChannel(Document& document, const std::string& channel);
  /// Reads the file again, as a document that takes this one's place. The steps go along unless the axes
  /// move.
  void setFrames(Document& document, std::optional<int> frames);
  void applyRecipe(Document& document, const Recipe& recipe);
  void close(Document* document);

  void exportTo(Document& document, const Output& output, const Path& path);
  bool isExporting() const { return exports_ > 0; }
  void verify(const Document& document);

  /// Calls `write`, and tells the user how that went.
  bool save(const Path& path, const std::function<void()>& write);

  /// Stops all reading and computing.
  void cancel();
  /// The same, for good: nothing that was asked for is answered any more.
  void shutDown();
  bool isIdle() const { return loader_.isIdle() && tasks_.isIdle(); }
  std::optional<Activity> activity() const;

  const std::string& device() const { return device_; }
  Index memoryLimit() const { return memoryLimit_; }
  void setDevice(const std::string& device, Index memoryLimit);

  /// Emits memorySampled. A timer calls it four times a second.
  void sampleMemory();

  Tool tool() const { return tool_; }
  /// Whether the next mask keeps or removes. Each tool remembers its own choice.
  bool toolKeeps() const { return keeps_[static_cast<int>(tool_)]; }
  void setTool(Tool tool);
  void setToolKeeps(bool keeps);

  void reportError(const QString& message) { emit noticed({message, true}); }

  /// Reports a failure, and returns whether the work was done.
  bool check(const Outcome& outcome);
  bool attempt(const std::function<void()>& work) { return check(outcomeOf(work)); }

 signals:
  void documentsChanged();
  void closing(const fscope::ui::Document& document);
  /// Of the current document. Both are also emitted when another becomes current.
  void recipeChanged();
  void viewChanged();
  void toolChanged();
  /// The work should be asked for again: the device has changed or is ready, or the user wants it.
  void refreshNeeded();
  /// The user has stopped all work, and none should start again by itself.
  void cancelled();
  void memorySampled(const fscope::MemoryReport& report);

  void noticed(const fscope::ui::Notice& notice);
  /// A line for the status bar, which needs no answer.
  void remarked(const QString& remark);
  void opened(const fscope::ui::Path& path);
  void choiceNeeded(const fscope::ChoiceNeeded& choice, const fscope::ui::ReadAnswer& answer,
                    const fscope::ui::Source& source);
  void entryFailed(const fscope::ui::Entry& entry, const QString& reason);

 private:
  struct Opening {
    Entry entry;
    bool hasSteps = false;
    bool isRestored = false;
    bool makeCurrent = true;
    int replacedDataId = 0;  ///< Of a document to close once this one is open.
  };

  void read(Opening opening);
  void receive(const Opening& opening, const FileLoader::Reading& reading);
  void add(const Opening& opening, const LoadedFile& file);
  void watchForObliqueAxes(Document& document);
  void forget(const Array& data);

  std::vector<std::unique_ptr<Document>> documents_;
  std::vector<Entry> unopened_;
  std::optional<Recipe> standingRecipe_;
  Document* current_ = nullptr;
  int lastDataId_ = 0;
  int exports_ = 0;
  Tool tool_ = Tool::Pan;
  std::array<bool, 7> keeps_{false, false, false, true, false, true, false};
  std::string device_;
  Index memoryLimit_;
  bool gpuLost_ = false;
  QTimer memoryClock_;
  Tasks tasks_;
  FileLoader loader_;
};

}  // namespace fscope::ui
