#pragma once

#include <QDialog>
#include <QPushButton>
#include <QString>
#include <QVBoxLayout>
#include <QWidget>

namespace fscope::ui {

/// A dialog that Enter accepts and Esc cancels, and which deletes itself when it closes. Tab follows the
/// order in which controls are added to its content.
class Prompt : public QDialog {
 public:
  Prompt(QWidget* parent, const QString& title, const QString& acceptCaption, bool canCancel = true);

  QVBoxLayout& content() { return *content_; }
  QPushButton& acceptButton() { return *accept_; }

 private:
  QVBoxLayout* content_;
  QPushButton* accept_;
};

}  // namespace fscope::ui
