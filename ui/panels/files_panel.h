#pragma once

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QListWidget>
#include <QPushButton>
#include <QWidget>
#include <array>
#include <optional>
#include <string>

#include "ui/model/session.h"
#include "ui/widgets/form.h"
#include "ui/widgets/section.h"
#include "ui/widgets/value_field.h"

namespace fscope::ui {

/// The open files, and what was read from the current one. Its calibration, channel and frames can be
/// corrected, and so can the parameters of a method that made it.
class FilesPanel : public QWidget {
 public:
  explicit FilesPanel(Session& session);

 private:
  void showDocuments();
  void showFacts();
  void showFrames(const Document& document);
  void switchTreatment();
  void setSpacing(int axis, const std::string& typed);

  Session& session_;
  QListWidget* list_ = named(new FittingList(6), "files");
  QLabel* facts_ = noteLabel("facts");
  QFormLayout* form_ = compactForm();
  QComboBox* channel_ = choiceBox("channel", "Which channel of the file is analysed");
  QComboBox* frames_ =
      choiceBox("frames", "An axis of the file along which it holds separate pictures. It is moved first.");
  std::array<ValueField*, maxAxes> spacings_{};  ///< For t, z, y and x.
  QPushButton* reset_;
  QPushButton* treatment_;
  std::optional<Derivation> derivation_;  ///< A copy of the current document's, which the form changes.
  Form* method_;
};

}  // namespace fscope::ui
