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
#include <utility>
#include <vector>

#include "core/analysis/table.h"
#include "ui/model/session.h"
#include "ui/plots/curve_plot.h"
#include "ui/widgets/controls.h"

namespace fscope::ui {

/// A panel that measures while it is shown, and measures again when what it depends on changes.
class AnalysisPanel : public QWidget {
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

  /// Runs `work` unless the documents, masks aside, `topic` and `detail` are those of the last call. Old
  /// results stay until the new ones come, but not for other documents or another topic.
  void ask(const std::vector<const Document*>& documents, const QString& topic, const Work& work,
           const QString& detail = {});
  void withdraw(const QString& reason);

  /// Calls measure() if the panel is shown.
  void refresh();

  /// Changes the current document's findings.
  void point(const std::function<void(Findings&)>& change);

  /// Buttons that save what the panel shows now. `suffix` goes into the suggested name.
  QPushButton* csvButton(const QString& suffix, const std::function<Table()>& table);
  QPushButton* figureButton(const QString& suffix, CurvePlot* plot);

  /// Puts a column of controls beside the results.
  void arrange(QWidget* results, QLayout* controls);

  void showEvent(QShowEvent*) override { refresh(); }
  void hideEvent(QHideEvent* event) override;

  Session& session_;

 private:
  struct Question {
    std::vector<int> dataIds;
    QString topic;
    QString detail;
    std::vector<std::pair<std::vector<Step>, Calibration>> settings;
    bool operator==(const Question&) const = default;
  };

  bool isAbout(const Question& question) const {
    return asked_ && asked_->dataIds == question.dataIds && asked_->topic == question.topic;
  }
  Path suggestedPath(const QString& ending) const;

  std::string purpose_;
  std::optional<Question> asked_;
  std::optional<QString> withdrawnFor_;
  int serial_ = 0;
  bool hasFailed_ = false;
};

}  // namespace fscope::ui
