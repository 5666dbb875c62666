#include "ui/widgets/theme.h"

#include <QApplication>
#include <QFont>
#include <QIcon>
#include <QPainter>
#include <QPalette>
#include <QProxyStyle>
#include <QRect>
#include <QRectF>
#include <QRgb>
#include <QSize>
#include <QStyleHintReturn>
#include <QStyleOption>
#include <QStyleOptionDockWidget>
#include <QWidget>

#include "ui/widgets/icons.h"

namespace fscope::ui {
namespace {

/// Fusion without its gradients and grips.
class FlatStyle : public QProxyStyle {
 public:
  explicit FlatStyle(bool desktopIsDark) : QProxyStyle("Fusion"), desktopIsDark(desktopIsDark) {}

  void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                   const QWidget* widget) const override {
    if (element == CE_ToolBar) {
      const QRect area = option->rect;
      painter->fillRect(area.left(), area.bottom(), area.width(), 1, option->palette.mid());
    } else if (element == CE_HeaderSection) {
      painter->fillRect(option->rect, option->palette.window());
      painter->fillRect(option->rect.adjusted(0, option->rect.height() - 1, 0, 0), option->palette.mid());
    } else if (element == CE_DockWidgetTitle) {
      QFont bold = painter->font();
      bold.setBold(true);
      painter->save();
      painter->setFont(bold);
      painter->setPen(option->palette.color(QPalette::WindowText));
      painter->drawText(option->rect.adjusted(8, 0, 0, 0), Qt::AlignVCenter,
                        static_cast<const QStyleOptionDockWidget*>(option)->title);
      painter->restore();
    } else {
      QProxyStyle::drawControl(element, option, painter, widget);
    }
  }

  void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override {
    const QRect area = option->rect;
    if (element == PE_IndicatorDockWidgetResizeHandle) {
      const bool isLevel = area.width() > area.height();
      painter->fillRect(isLevel ? QRect(area.left(), area.center().y(), area.width(), 1)
                                : QRect(area.center().x(), area.top(), 1, area.height()),
                        option->palette.mid());
    } else if (element == PE_PanelButtonTool || element == PE_IndicatorButtonDropDown) {
      const bool isOn = option->state.testAnyFlags(State_On | State_Sunken);
      painter->fillRect(area, isOn ? withAlpha(option->palette.color(QPalette::Highlight), 90)
                                   : withAlpha(option->palette.color(QPalette::WindowText), 22));
    } else if (element == PE_PanelButtonCommand) {
      const QColor face = option->palette.color(QPalette::Button);
      const bool isHot = option->state.testFlags(State_Enabled | State_MouseOver) ||
                         option->state.testFlags(State_HasFocus | State_KeyboardFocusChange);
      painter->save();
      painter->setRenderHint(QPainter::Antialiasing);
      painter->setPen(isHot ? option->palette.color(QPalette::Highlight)
                            : withAlpha(option->palette.color(QPalette::WindowText), 50));
      painter->setBrush(option->state.testAnyFlags(State_On | State_Sunken) ? face.darker(112) : face);
      painter->drawRoundedRect(QRectF(area).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3);
      painter->restore();
    } else if (element != PE_FrameStatusBarItem) {
      QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
    // Fusion's own outline is lost on a dark palette.
    if (element == PE_IndicatorCheckBox) {
      painter->save();
      painter->setPen(withAlpha(option->palette.color(QPalette::WindowText), 70));
      painter->setBrush(Qt::NoBrush);
      painter->drawRect(area.adjusted(0, 0, -1, -1));
      painter->restore();
    }
  }

  QIcon standardIcon(StandardPixmap icon, const QStyleOption* option, const QWidget* widget) const override {
    return icon == SP_TitleBarCloseButton ? drawnIcon(Icon::Close)
                                          : QProxyStyle::standardIcon(icon, option, widget);
  }

  QSize sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                         const QWidget* widget) const override {
    QSize size = QProxyStyle::sizeFromContents(type, option, contents, widget);
    if (type == CT_PushButton) size.setWidth(contents.width() + 20);
    return size;
  }

  int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                QStyleHintReturn* result) const override {
    if (hint == SH_DockWidget_ButtonsHaveFrame || hint == SH_DialogButtonBox_ButtonsHaveIcons ||
        hint == SH_EtchDisabledText)
      return 0;
    if (hint == SH_Slider_AbsoluteSetButtons) return Qt::LeftButton;
    return QProxyStyle::styleHint(hint, option, widget, result);
  }

  const bool desktopIsDark;
};

QPalette paletteOf(bool dark) {
  const auto either = [dark](QRgb onLight, QRgb onDark) { return QColor(dark ? onDark : onLight); };
  QPalette palette(either(0xfcfcfd, 0x33373e), either(0xf3f4f6, 0x25282d));
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(role, either(0x1d2127, 0xe2e5e9));
    palette.setColor(QPalette::Disabled, role, either(0xa0a5ad, 0x6d727b));
  }
  palette.setColor(QPalette::Base, either(0xffffff, 0x1a1c20));
  palette.setColor(QPalette::AlternateBase, either(0xf6f7f9, 0x202328));
  palette.setColor(QPalette::Mid, either(0xd2d5da, 0x3c4048));
  palette.setColor(QPalette::PlaceholderText, either(0x6b717b, 0x969ca6));
  palette.setColor(QPalette::Highlight, either(0x2f74d0, 0x3774c4));
  palette.setColor(QPalette::HighlightedText, Qt::white);
  return palette;
}

}  // namespace

void applyTheme(Theme theme) {
  const auto* style = dynamic_cast<const FlatStyle*>(QApplication::style());
  const bool desktopIsDark = style != nullptr
                                 ? style->desktopIsDark
                                 : QApplication::palette().color(QPalette::Window).lightness() < 128;
  if (style == nullptr) QApplication::setStyle(new FlatStyle(desktopIsDark));
  QApplication::setPalette(paletteOf(theme == Theme::System ? desktopIsDark : theme == Theme::Dark));
}

QColor withAlpha(QColor colour, int alpha) {
  colour.setAlpha(alpha);
  return colour;
}

}  // namespace fscope::ui
