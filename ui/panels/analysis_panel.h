#pragma once

#include <QHideEvent>
#include <QLayout>
#include <QPushButton>
#include <QShowEvent>
#include <QString>
#include <QWidget>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/report/table.h"
#include "ui/model/session.h"
#include "ui/plots/curve_plot.h"
#include "ui/widgets/controls.h"

namespace fscope::ui {

/// A panel that measures while it is shown, and measures again when what it depends on changes.
class AnalysisPanel : public QWidget {
 public:
  /// What it measures of the current file, if it is in view and a command could do the same.
  std::optional<Derivation> shownWork() const;

 protected:
  /// Shows a result, on the GUI thread.
  using Answer = std::function<void()>;
  /// Runs on the worker's thread, where it must not touch the panel.
  using Work = std::function<Answer(Engine&, const Progress&)>;

  /// `purpose` names the work in the status line.
  AnalysisPanel(Session& session, std::string purpose);

  /// Calls ask() or withdraw(). It is called after every change, so it must be cheap.
  virtual void measure() = 0;

  /// Drops the results, and says why there are none.
  virtual void clear(const QString& reason) = 0;

  struct Measurement {
    Method method;
    MethodInputs inputs;
    std::string name;  ///< With one, an error starts with it.
  };

  /// Runs `work` unless the last call was for the same subject and result. Old results stay until the new
  /// ones come, but not those of another subject.
  void ask(const Identity& subject, const Identity& result, const Work& work);

  /// The same for methods, without their images.
  void ask(const Identity& subject, std::vector<Measurement> measurements,
           const std::function<void(const std::vector<Report>&)>& show);

  void withdraw(const QString& reason);

  /// Calls measure() if the panel is shown.
  void refresh();

  /// Changes the current document's findings.
  void point(const std::function<void(Findings&)>& change);

  /// Buttons that save what the panel shows now. `suffix` goes into the suggested name.
  QPushButton* csvButton(const QString& suffix, const std::function<Table()>& table);
  QPushButton* figureButton(const QString& suffix, CurvePlot* plot);
  QPushButton* commandButton(const QString& suffix, const std::function<Derivation()>& work,
                             bool withImage = false);

  /// Puts a column of controls beside the results.
  void arrange(QWidget* results, QLayout* controls);
  int controlsWidth() const { return fontMetrics().averageCharWidth() * 49; }

  void showEvent(QShowEvent*) override { refresh(); }
  void hideEvent(QHideEvent* event) override;

  Session& session_;

 private:
  Path suggestedPath(const QString& ending) const;

  std::function<Derivation()> commandWork_;
  const QPushButton* commandButton_ = nullptr;
  WorkTracker tracker_;
  Identity subject_;
  std::optional<QString> withdrawnFor_;
  bool hasFailed_ = false;
};

}  // namespace fscope::ui
