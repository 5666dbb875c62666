#pragma once

#include <QObject>
#include <QString>
#include <QTimer>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ui/model/deriver.h"
#include "ui/model/prober.h"
#include "ui/model/tool.h"

namespace fscope::ui {

/// Something that the user should read, with buttons for what can be done about it.
struct Notice {
  struct Remedy {
    QString caption;  ///< An ampersand marks its key.
    std::function<void()> apply;
  };

  QString text;
  bool isError = false;
  std::vector<Remedy> remedies;
  int documentId = 0;  ///< With one it shows only while that document is current.
};

/// The open documents and the threads that serve them: the window's state without its widgets.
class Session : public QObject {
  Q_OBJECT

 public:
  /// Throws if a device that is asked for by name cannot be used.
  explicit Session(const EngineOptions& options);

  Tasks& tasks() { return tasks_; }
  Opener& opener() { return opener_; }
  Deriver& deriver() { return deriver_; }
  Prober& prober() { return prober_; }
  const Prober& prober() const { return prober_; }

  const std::vector<std::unique_ptr<Document>>& documents() const { return documents_; }
  Document* current() const { return current_; }
  void setCurrent(Document* document);

  /// The document that was current before, or else any other. Null if there is none.
  Document* partner() const;
  /// Makes that one current, with the zoom and slices of this one.
  void flip();
  /// Both are shown, and keep the same zoom and slices.
  bool isSideBySide() const { return sideBySide_ && partner() != nullptr; }
  void setSideBySide(bool on);
  /// With the document of that id, which may still be opening.
  void showBeside(int id);

  const Arrangement& arrangement() const { return arrangement_; }
  void setArrangement(const Arrangement& arrangement);

  /// These change the current document, if there is one.
  template <class Change>
  void changeView(const Change& change) {
    if (current_ != nullptr) current_->changeView(change);
  }
  bool changeRecipe(const std::function<void(Recipe&)>& change, const QString& mergeKey = {});

  /// The open document of that id, or null.
  Document* find(int id) const;
  int newId() { return ++lastId_; }

  void insert(std::unique_ptr<Document> document, bool makeCurrent);
  void close(Document* document);

  /// Frees what the engine has made of data that no document holds any more.
  void forget(const Array& data);

  /// Restored entries that are not open yet, or could not be opened.
  std::vector<Entry> unopened() const;

  void exportTo(Document& document, const Output& output, const Path& path);
  /// Queues work that writes files. The window does not close unasked while there is any.
  void write(const std::string& purpose, Worker::Task work, const Tasks::Settled& settled);
  bool isExporting() const { return exports_ > 0; }

  /// Calls `work`, which writes that file, and tells the user how that went.
  bool save(const Path& path, const std::function<void()>& work);

  /// Stops all reading and computing.
  void cancel();
  /// The same, for good: nothing that was asked for is answered any more.
  void shutDown();
  bool isIdle() const { return opener_.loader().isIdle() && tasks_.isIdle() && !deriver_.isPausing(); }
  std::optional<Activity> activity() const;

  const std::string& device() const { return device_; }
  Index memoryLimit() const { return memoryLimit_; }
  void setDevice(const std::string& device, Index memoryLimit);

  /// Emits memorySampled. A timer calls it four times a second.
  void sampleMemory();

  const Tool& tool() const { return *tool_; }
  /// Whether the next mask keeps or removes. Each tool remembers its own choice.
  bool toolKeeps() const;
  void setTool(const Tool& tool);
  void setToolKeeps(bool keeps);

  void reportError(const QString& message, int documentId = 0) {
    emit noticed({message, true, {}, documentId});
  }

  /// Reports a failure, and returns whether the work was done.
  bool check(const Outcome& outcome, int documentId = 0);
  bool attempt(const std::function<void()>& work) { return check(outcomeOf(work)); }
  /// The same for what concerns only the current document.
  bool attemptHere(const std::function<void()>& work) {
    return check(outcomeOf(work), current_ != nullptr ? current_->id() : 0);
  }

 signals:
  void documentsChanged();
  /// The second has been read in place of the first, which is about to close.
  void replaced(int id, int successor);
  /// The user has asked for other files, and is done with the errors so far.
  void movedOn();
  void closing(const fscope::ui::Document& document);
  /// Of any open document. Both are also emitted when another becomes current.
  void recipeChanged();
  void viewChanged();
  void toolChanged();
  /// The work should be asked for again: the device has changed or is ready, or the user wants it.
  void refreshNeeded();
  /// The user has stopped all work, and none should start again by itself.
  void cancelled();
  void memorySampled(const fscope::MemoryReport& report);

  void noticed(const fscope::ui::Notice& notice);
  /// The notice of this text no longer holds.
  void retracted(const QString& text);
  /// A line for the status bar, which needs no answer.
  void remarked(const QString& remark);

 private:
  void linkPartner();
  /// Tells what there is to say of the document's job, whenever that changes.
  void watch(Document& document, std::optional<std::string> (*noticeOf)(const Job&));

  std::vector<std::unique_ptr<Document>> documents_;
  Document* current_ = nullptr;
  int partnerId_ = 0;
  int awaitedPartnerId_ = 0;
  bool sideBySide_ = false;
  Arrangement arrangement_;
  int lastId_ = 0;
  int exports_ = 0;
  const Tool* tool_ = &panTool;
  std::map<const Tool*, bool> keeps_;
  std::string device_;
  Index memoryLimit_;
  bool gpuLost_ = false;
  QTimer memoryClock_;
  Tasks tasks_;
  Opener opener_;
  Deriver deriver_;
  Prober prober_;
};

}  // namespace fscope::ui
