#pragma once

#include <QObject>
#include <QString>
#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/recipe/job.h"
#include "ui/model/origin.h"

namespace fscope::ui {

/// Takes the user's word on how a file is to be read.
using ReadAnswer = std::function<void(const ReadOptions&)>;

/// An open array with its recipe, the recipe's history, and how it is looked at. Its job is always valid:
/// an edit that does not suit the data is refused.
class Document : public QObject {
  Q_OBJECT

 public:
  /// `file` is as read with `input`, but without its spacing. `id` is unique in the session.
  Document(Origin origin, LoadedFile file, Input input, int id);

  const Origin& origin() const { return origin_; }
  const LoadedFile& file() const { return file_; }
  int id() const { return id_; }
  /// Of the samples. Only the first call reads them.
  std::size_t dataHash() const;
  const Job& job() const { return job_; }

  /// The recipe as it is shown, with a drag's preview. Its output is that of the views; see exportRecipe.
  const Recipe& recipe() const { return job_.recipe(); }

  /// The recipe before the drag that is going on.
  const Recipe& settledRecipe() const { return history_[now_]; }

  /// The recipe with the output that was last chosen for steps of this kind, or else what the views show.
  Recipe exportRecipe() const;
  void chooseOutput(const Output& output);
  bool hasChosenOutput() const { return chosenOutput_ && defaultOutput() == replacedOutput_; }

  Entry entry() const { return {origin_, exportRecipe(), view_, id_}; }

  /// One step of undo. Edits in a row with the same non-empty `mergeKey` are one step together.
  bool edit(const Recipe& recipe, const QString& mergeKey = {});
  bool addStep(const Operation& operation);

  /// One edit. Spots that are there already are left out.
  void addSpots(const std::vector<SpotStep>& spots);

  /// Takes another recipe's steps, output, methods and, if it has one, spacing.
  bool adopt(const Recipe& other);

  /// Shows a recipe during a drag, which ends with commit() or abandon().
  void preview(Recipe recipe, bool provisional);
  void commit();
  void abandon();
  bool isPreviewing() const { return previewing_; }

  /// Counts changes of settledRecipe().
  int revision() const { return revision_; }

  bool canUndo() const { return now_ > 0; }
  bool canRedo() const { return now_ + 1 < history_.size(); }
  void undo();
  void redo();
  void forgetHistory();

  /// Another channel of the same file. Throws, and changes nothing, if the steps do not suit it.
  void replaceData(LoadedFile file, const std::string& channel);

  /// What a method has made anew, perhaps in another shape. False if steps that no longer suit were switched
  /// off.
  bool remake(LoadedFile file);

  void rename(const QString& name) { origin_.name = name; }

  /// Without one the data stay as they are, in memory only.
  void setDerivation(std::optional<Derivation> derivation) { origin_.derivation = std::move(derivation); }

  /// An index into the steps, or -1 if there are none.
  int selectedStep() const { return std::min(selected_, static_cast<int>(recipe().steps.size()) - 1); }
  void selectStep(int step);
  /// Selects the last step that equals this one, if there is any.
  void selectStepLike(const Operation& operation);
  /// All but the transform can be deleted.
  bool canDeleteSelectedStep() const;
  void deleteSelectedStep();

  const ViewState& view() const { return view_; }
  void setView(ViewState view);

  template <class Change>
  void changeView(const Change& change) {
    ViewState view = view_;
    change(view);
    setView(view);
  }

  const Findings& findings() const { return findings_; }

  template <class Change>
  void changeFindings(const Change& change) {
    const Findings before = findings_;
    change(findings_);
    if (findings_ != before) emit viewChanged();
  }

 signals:
  void recipeChanged();
  void viewChanged();
  void refused(const QString& reason);
  void remarked(const QString& remark);

 private:
  Output defaultOutput() const;
  void showSettled();
  void showFirstPlane();
  Index fitTiles(Recipe& recipe) const;

  Origin origin_;
  LoadedFile file_;
  int id_;
  mutable std::optional<std::size_t> dataHash_;
  std::vector<Recipe> history_;
  std::size_t now_ = 0;
  Job job_;
  QString mergeKey_;
  bool previewing_ = false;
  int revision_ = 0;
  int selected_ = 0;
  /// Tiles are halved while the region is too small for those that were wanted.
  Index wantedTile_ = 0, fittedTile_ = 0;
  /// A choice holds for as long as the default that it replaced would.
  std::optional<Output> chosenOutput_;
  Output replacedOutput_;
  ViewState view_;
  Findings findings_;
};

/// An averaged Fourier spectrum is shown as a power spectral density.
bool isDensity(const Job& job);

/// The job of a recipe on data that were read without the recipe's spacing.
Job makeJob(Array data, const Recipe& recipe);

}  // namespace fscope::ui
