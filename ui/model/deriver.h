#pragma once

#include <QObject>
#include <QString>
#include <QTimer>
#include <map>
#include <optional>
#include <vector>

#include "ui/model/opener.h"
#include "ui/model/work_tracker.h"

namespace fscope::ui {

/// Makes the documents that are a method's image of others, and makes them again when those change.
class Deriver : public QObject {
  Q_OBJECT

 public:
  explicit Deriver(Session& session);

  /// Opens the image. By default it is named after the method and the parents.
  void derive(const Derivation& derivation, const QString& name = {});

  /// Opens it once its parents are open.
  void await(const Opener::Opening& opening);

  /// The restored entries that wait.
  std::vector<Entry> unmade() const;

  /// Other parameters or inputs. If the method fails with them, the document keeps its old ones.
  void change(const Document& document, const Derivation& derivation);

  /// With a change that is under way. The document must have one.
  const Derivation& derivationOf(const Document& document) const;

  /// False while it, or a document that it is made of, lags behind its parents.
  bool isUpToDate(const Document& document) const;

  /// A method has paused to show its result so far, and is about to go on.
  bool isPausing() const { return resumeClock_.isActive(); }

  /// Such a method is on its way to its goal.
  bool isResuming() const { return paused_.identity && (isPausing() || tracker_.isBusy()); }

  /// Whether the document is that one, or is made of it.
  bool descendsFrom(const Document& document, int id) const;

  /// Nothing unless all parents are open and up to date.
  std::optional<MethodInputs> inputsOf(const Derivation& derivation) const;

  void replaceParent(int id, int successor);

  /// That document is going. Its children keep their values, and those still to be made are given up.
  void release(int id);

 signals:
  /// A document has fallen behind, caught up or failed to.
  void followed();

 private:
  struct Due {
    int id;
    QString name;
    Derivation derivation;
    MethodInputs inputs;
    Identity identity;
  };

  /// The work that last paused.
  struct Pause {
    Identity identity;
    Index done = 0;
    int setbacks = 0;  ///< How often it had to start over.
  };

  QString nameOf(const Derivation& derivation) const;

  /// What can and should be made now. What the user has asked for comes first.
  std::vector<Due> due() const;
  void follow();
  /// With a `goal`, it is a result on the way to that, which stays if the user stops the work.
  void receive(const Due& work, const Report& report, const std::optional<Derivation>& goal = {});
  void receivePause(const Due& work, const Report& report);
  void giveUp(const Due& work, const QString& reason);

  Session& session_;
  WorkTracker tracker_;
  QTimer resumeClock_;
  std::vector<Opener::Opening> waiting_;
  // By the document's id.
  std::map<int, Derivation> changes_;
  std::map<int, Identity> made_;
  std::map<int, Identity> failed_;
  Pause paused_;
};

}  // namespace fscope::ui
