#include "ui/window/notice_board.h"

#include <QColor>
#include <QHBoxLayout>
#include <QLabel>
#include <QLayout>
#include <QPaintEvent>
#include <QPainter>
#include <QToolButton>
#include <QVBoxLayout>

#include "ui/widgets/controls.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/theme.h"

namespace fscope::ui {
namespace {

constexpr std::size_t noticesInSight = 3;
constexpr std::size_t noticesKept = 20;
constexpr int longestNotice = 600;

class TintedStrip : public QWidget {
 public:
  explicit TintedStrip(QColor tint) : tint_(tint) {}

 protected:
  void paintEvent(QPaintEvent*) override {
    QPainter painter(this);
    painter.fillRect(rect(), withAlpha(tint_, 45));
    painter.fillRect(0, 0, 3, height(), tint_);
  }

 private:
  QColor tint_;
};

}  // namespace

NoticeBoard::NoticeBoard() {
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(0, 2, 0, 2);
  layout->setSpacing(2);
  hide();
}

QWidget* NoticeBoard::makeCard(const Notice& notice) {
  auto* card = new TintedStrip(notice.isError ? QColor(0xe04a3f) : QColor(0x3484e4));
  QLabel* label = noteLabel("notice");
  label->setText(notice.text.size() > longestNotice ? notice.text.left(longestNotice).simplified() + "…"
                                                    : notice.text.simplified());
  auto* row = new QHBoxLayout(card);
  row->setContentsMargins(12, 3, 4, 3);
  row->addWidget(label, 1);
  for (const Notice::Remedy& remedy : notice.remedies) {
    row->addWidget(pushButton(remedy.caption, "remedy-" + QString(remedy.caption).remove('&'), {},
                              [this, card, apply = remedy.apply] {
                                dismiss(card);
                                apply();
                              }));
  }
  auto* close = named(new QToolButton, "dismiss", "Dismiss (Esc)");
  close->setIcon(drawnIcon(Icon::Close));
  close->setAutoRaise(true);
  connect(close, &QToolButton::clicked, this, [this, card] { dismiss(card); });
  row->addWidget(close);
  return card;
}

void NoticeBoard::post(const Notice& notice) {
  const auto isPlain = [](const Card& card) { return card.notice.remedies.empty(); };
  auto old = std::ranges::find_if(
      cards_, [&](const Card& card) { return isPlain(card) && card.notice.text == notice.text; });
  if (old == cards_.end() && cards_.size() >= noticesKept) old = std::ranges::find_if(cards_, isPlain);
  if (old != cards_.end()) dismiss(old->widget);
  cards_.push_back({notice, makeCard(notice)});
  layout()->addWidget(cards_.back().widget);
  showLatest();
}

void NoticeBoard::dismissAll() {
  for (const Card& card : std::vector(cards_)) {
    if (card.notice.remedies.empty()) dismiss(card.widget);
  }
}

QStringList NoticeBoard::texts() const {
  QStringList all;
  for (const Card& card : cards_) all << card.notice.text;
  return all;
}

void NoticeBoard::dismiss(const QWidget* widget) {
  const auto card = std::ranges::find(cards_, widget, &Card::widget);
  if (card == cards_.end()) return;
  card->widget->hide();
  card->widget->deleteLater();
  cards_.erase(card);
  showLatest();
}

void NoticeBoard::showLatest() {
  for (std::size_t at = 0; at < cards_.size(); ++at)
    cards_[at].widget->setVisible(at + noticesInSight >= cards_.size());
  setVisible(!cards_.empty());
}

}  // namespace fscope::ui
