#include "ui/window/commands.h"

#include "ui/widgets/controls.h"

namespace fscope::ui {

Commands::Commands(Session& session, QWidget& window) : QObject(&window), session_(session), window_(window) {
  for (const auto change :
       {&Session::documentsChanged, &Session::recipeChanged, &Session::viewChanged, &Session::toolChanged})
    connect(&session, change, this, &Commands::refresh);
}

QAction* Commands::add(QMenu& menu, const Entry& entry, const std::function<void()>& act,
                       const Condition& isEnabled) {
  auto* action = new QAction(entry.caption, this);
  const QString tip = entry.tip.isEmpty() ? action->toolTip() : entry.tip;
  named(action, entry.name,
        entry.keys.isEmpty() ? tip
                             : say("{} ({})", tip, entry.keys.front().toString(QKeySequence::NativeText)));
  action->setShortcuts(entry.keys);
  action->setIconVisibleInMenu(false);
  action->setEnabled(!isEnabled);
  connect(action, &QAction::triggered, this, [this, act] {
    act();
    refresh();
  });
  menu.addAction(action);
  window_.addAction(action);
  if (isEnabled) rules_.push_back({action, isEnabled});
  return action;
}

QAction* Commands::addSwitch(QMenu& menu, const Entry& entry, const std::function<void(bool)>& turn,
                             const Condition& isOn, const Condition& isEnabled) {
  QAction* action = add(menu, entry, [this, turn, isOn] { turn(!isOn(*session_.current())); }, isEnabled);
  action->setCheckable(true);
  rules_.back().isOn = isOn;
  return action;
}

void Commands::refresh() {
  const Document* document = session_.current();
  for (const Rule& rule : rules_) {
    rule.action->setEnabled(document != nullptr && rule.isEnabled(*document));
    if (rule.isOn) rule.action->setChecked(document != nullptr && rule.isOn(*document));
  }
}

}  // namespace fscope::ui
