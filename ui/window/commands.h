#pragma once

#include <QAction>
#include <QKeySequence>
#include <QList>
#include <QMenu>
#include <QObject>
#include <QString>
#include <QWidget>
#include <functional>
#include <vector>

#include "ui/model/session.h"

namespace fscope::ui {

/// Makes a window's actions, and keeps them enabled and ticked as the session changes.
class Commands : public QObject {
 public:
  /// Asked of the current document. Without a document it does not hold.
  using Condition = std::function<bool(const Document&)>;

  struct Entry {
    QString name;
    QString caption;
    QString tip;
    QList<QKeySequence> keys;
  };

  Commands(Session& session, QWidget& window);

  /// Without a condition it is always enabled.
  QAction* add(QMenu& menu, const Entry& entry, const std::function<void()>& act,
               const Condition& isEnabled = {});
  QAction* addSwitch(QMenu& menu, const Entry& entry, const std::function<void(bool)>& turn,
                     const Condition& isOn, const Condition& isEnabled);

  /// The action of this name, which must exist.
  QAction* operator[](const QString& name) const { return findChild<QAction*>(name); }

  static bool always(const Document&) { return true; }

 private:
  struct Rule {
    QAction* action;
    Condition isEnabled;
    Condition isOn;
  };

  void refresh();

  Session& session_;
  QWidget& window_;
  std::vector<Rule> rules_;
};

}  // namespace fscope::ui
