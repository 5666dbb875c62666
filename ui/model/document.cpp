#include "ui/model/document.h"

#include "core/batch/input.h"
#include "core/pipeline/mask_table.h"
#include "ui/model/wording.h"

namespace fscope::ui {
namespace {

constexpr std::size_t historyLimit = 1000;

Recipe firstRecipe(const LoadedFile& file, Input input) {
  Recipe recipe{.input = std::move(input)};
  if (file.array.spectrum) return recipe;
  recipe.add(TransformStep{.edges = Edges::Extend});
  if (!file.dataRegion.empty()) recipe.add(RegionStep{file.dataRegion});
  return recipe;
}

Job jobForViews(const Array& data, Recipe recipe) {
  recipe.output = {};
  Job job = makeJob(data, recipe);
  if (isDensity(job)) {
    recipe.output = {.layer = Layer::Spectrum, .part = Part::Psd};
    job = makeJob(data, recipe);
  }
  if (recipe.hasMasks() && !job.canInvert())
    fail("a saved {} cannot be transformed back, so it takes no mask", nameOf(job.transform().stored->part));
  checkMasks(job);
  return job;
}

bool suits(const Array& data, const Recipe& recipe) {
  try {
    jobForViews(data, recipe);
    return true;
  } catch (const Error&) {
    return false;
  }
}

/// The recipe with those steps switched off that do not suit the data.
Recipe suitingPart(const Array& data, const Recipe& recipe) {
  Recipe part = recipe;
  part.steps.clear();
  if (!suits(data, part)) part.input.read.spacing.clear();
  for (const Step& step : recipe.steps) {
    part.steps.push_back(step);
    if (suits(data, part)) continue;
    if (std::holds_alternative<TransformStep>(step.operation))
      part.steps.back() = {TransformStep{.edges = recipe.findOr<TransformStep>().edges}};
    else
      part.steps.back().enabled = false;
  }
  return part;
}

/// Names the axes that Input::thinFrames gives, where they are not those that the window would take.
void pinThinFrames(const Array& data, Recipe& recipe) {
  const Job plain = makeJob(data, {recipe.input});
  const std::vector<int> axes = frameAxes(data.shape(), plain.calibration(), true);
  for (Step& step : recipe.steps) {
    auto* transform = std::get_if<TransformStep>(&step.operation);
    if (transform != nullptr && transform->axes.empty() && !data.spectrum && axes != plain.transform().axes)
      transform->axes = axes;
  }
}

}  // namespace

bool isDensity(const Job& job) {
  return job.transform().isAveraged() && job.transform().basis == Basis::Fourier;
}

Job makeJob(Array data, const Recipe& recipe) {
  if (!recipe.input.read.spacing.empty()) correctSpacing(data, recipe.input.read.spacing);
  // As in readFile, a length that is given for the frames does not make them a volume again.
  if (recipe.input.read.frames && !isFrameAxis(data.calibration.front()))
    data.calibration.front().kind = AxisKind::Frames;
  return {std::move(data), recipe};
}

Document::Document(Origin origin, LoadedFile file, Input input, int id)
    : origin_(std::move(origin)),
      file_(std::move(file)),
      id_(id),
      history_{firstRecipe(file_, std::move(input))},
      job_(jobForViews(file_.array, history_.front())) {
  showFirstPlane();
}

void Document::showFirstPlane() {
  const int rank = file_.array.rank();
  view_.rowAxis = rank - 2;
  view_.columnAxis = rank - 1;
  for (int axis = 0; axis < rank; ++axis) {
    const bool isFrames = axis < rank - 2 && !job_.transform().transforms(axis);
    view_.slice[axis] = isFrames ? 0 : job_.transform().signalShape[axis] / 2;
  }
}

std::size_t Document::dataHash() const {
  if (!dataHash_) dataHash_ = qHashBits(file_.array.data(), file_.array.bytes());
  return *dataHash_;
}

Output Document::defaultOutput() const {
  const Transform& transform = job_.transform();
  if (job_.canInvert() && recipe().hasMasks()) {
    return {.layer = view_.showRemoved ? Layer::Removed : Layer::Result, .extension = ".tif"};
  }
  if (job_.canInvert() && transform.stored) return {.layer = Layer::Result, .extension = ".tif"};
  if (origin_.derivation && !transform.stored && !transform.isAveraged())
    return {.layer = Layer::Image, .extension = ".tif"};
  Output output{.layer = Layer::Spectrum, .shift = transform.basis == Basis::Fourier, .extension = ".tif"};
  if (job_.isComplex(Layer::Spectrum) && !transform.stored) output.part = Part::Magnitude;
  output.centredPhase =
      view_.centredPhase && output.part == Part::Magnitude && output.shift && !transform.isAveraged();
  if (transform.isAveraged()) output.part = isDensity(job_) ? Part::Psd : Part::Power;
  return output;
}

Recipe Document::exportRecipe() const {
  Recipe exported = settledRecipe();
  exported.output = hasChosenOutput() ? chosenOutput_.value() : defaultOutput();
  return exported;
}

void Document::chooseOutput(const Output& output) {
  chosenOutput_ = output;
  replacedOutput_ = defaultOutput();
}

/// Returns the side that was wanted, or 0 if the recipe's tiles are the user's own choice.
Index Document::fitTiles(Recipe& recipe) const {
  const Index before = settledRecipe().findOr<AverageStep>().tile;
  if (before == 0 || (recipe.findOr<AverageStep>().tile != before && !previewing_)) return 0;
  const Index wanted = before == fittedTile_ ? wantedTile_ : before;
  if (recipe.findOr<RegionStep>() == settledRecipe().findOr<RegionStep>()) return wanted;
  const std::vector<Range> ranges = resolveRanges(recipe.findOr<RegionStep>().ranges, file_.array.shape());
  Index tile = wanted;
  for (const int axis : job_.transform().axes) {
    while (tile > std::max<Index>(3, ranges[axis].length())) tile /= 2;
  }
  for (Step& step : recipe.steps) {
    if (auto* average = std::get_if<AverageStep>(&step.operation); average != nullptr && step.enabled)
      average->tile = tile;
  }
  return wanted;
}

bool Document::edit(const Recipe& recipe, const QString& mergeKey) {
  Recipe edited = recipe;
  edited.output = {};
  try {
    readStepFiles(edited);
    const Index wanted = fitTiles(edited);
    job_ = jobForViews(file_.array, edited);
    wantedTile_ = wanted;
    const Index tile = wanted > 0 ? edited.findOr<AverageStep>().tile : 0;
    if (std::exchange(fittedTile_, tile) != tile && tile > 0 && tile < wanted)
      emit remarked(say("Tiles have a side of {} while the region is too small for {}.", tile, wanted));
  } catch (const Error& error) {
    emit refused(text(error.what()));
    showSettled();
    return false;
  }
  previewing_ = false;
  if (edited != settledRecipe()) {
    history_.resize(mergeKey.isEmpty() || mergeKey != mergeKey_ ? now_ + 1 : now_);
    history_.push_back(std::move(edited));
    if (history_.size() > historyLimit) history_.erase(history_.begin());
    now_ = history_.size() - 1;
    mergeKey_ = mergeKey;
    ++revision_;
  }
  emit recipeChanged();
  return true;
}

bool Document::addStep(const Operation& operation) {
  Recipe edited = settledRecipe();
  if (!edit(edited.add(operation))) return false;
  if (isMask(operation))
    selectStep(static_cast<int>(recipe().steps.size()) - 1);
  else
    selectStepLike(operation);
  return true;
}

void Document::addSpots(const std::vector<SpotStep>& spots) {
  Recipe edited = settledRecipe();
  for (const SpotStep& spot : spots) {
    if (std::ranges::count(edited.steps, Step{spot}) == 0) edited.add(spot);
  }
  edit(edited);
}

void Document::selectStepLike(const Operation& operation) {
  auto step = static_cast<int>(recipe().steps.size()) - 1;
  while (step >= 0 && recipe().steps[step].operation != operation) --step;
  if (step >= 0) selectStep(step);
}

bool Document::canDeleteSelectedStep() const {
  return !previewing_ && selectedStep() >= 0 &&
         !std::holds_alternative<TransformStep>(recipe().steps[selectedStep()].operation);
}

void Document::deleteSelectedStep() {
  if (!canDeleteSelectedStep()) return;
  Recipe edited = settledRecipe();
  edited.steps.erase(edited.steps.begin() + selectedStep());
  edit(edited);
}

bool Document::adopt(const Recipe& other) {
  Recipe edited = settledRecipe();
  edited.steps = other.steps;
  edited.methods = other.methods;
  if (!file_.array.spectrum && edited.find<TransformStep>() == nullptr) edited.add(TransformStep{});
  // Masks that were made under another rule keep it, and new ones leave the borders alone.
  for (Step& step : edited.steps) {
    auto* transform = std::get_if<TransformStep>(&step.operation);
    if (transform != nullptr && std::ranges::none_of(other.steps, isMask, &Step::operation))
      transform->edges = Edges::Extend;
  }
  if (!other.input.read.spacing.empty()) edited.input.read.spacing = other.input.read.spacing;
  if (other.input.thinFrames && suits(file_.array, {edited.input})) pinThinFrames(file_.array, edited);
  if (!edit(edited)) return false;
  if (other.writesOutput()) chooseOutput(other.output);
  return true;
}

void Document::preview(Recipe recipe, bool provisional) {
  try {
    fitTiles(recipe);
    job_ = jobForViews(file_.array, recipe);
  } catch (const Error&) {
    return;  // The drag stays at the last place that suited the data.
  }
  job_.provisional = provisional;
  previewing_ = true;
  emit recipeChanged();
}

void Document::commit() {
  if (previewing_) edit(recipe());
}

void Document::abandon() {
  if (previewing_) showSettled();
}

void Document::undo() {
  if (!previewing_ && canUndo()) --now_;
  showSettled();
}

void Document::redo() {
  if (canRedo()) ++now_;
  showSettled();
}

void Document::forgetHistory() {
  history_ = {settledRecipe()};
  now_ = 0;
}

void Document::showSettled() {
  job_ = jobForViews(file_.array, settledRecipe());
  previewing_ = false;
  mergeKey_.clear();
  ++revision_;
  emit recipeChanged();
}

void Document::replaceData(LoadedFile file, const std::string& channel) {
  const Array& old = file_.array;
  if (file.array.shape() != old.shape() || file.array.calibration != old.calibration ||
      isComplex(file.array.type()) != isComplex(old.type()) || file.array.spectrum != old.spectrum) {
    fail("{} has changed since it was opened; open it again", origin_.name);
  }
  file_ = std::move(file);
  dataHash_.reset();
  for (Recipe& recipe : history_) recipe.input.read.channel = channel;
  showSettled();
}

bool Document::remake(LoadedFile file) {
  const int rank = std::exchange(file_, std::move(file)).array.rank();
  dataHash_.reset();
  const Recipe before = settledRecipe();
  if (!std::ranges::all_of(history_, [this](const Recipe& recipe) { return suits(file_.array, recipe); })) {
    history_ = {suitingPart(file_.array, before)};
    now_ = 0;
  }
  if (rank != file_.array.rank()) {
    job_ = jobForViews(file_.array, settledRecipe());
    view_.orthogonal = view_.projection = view_.volume.isShown = false;
    showFirstPlane();
  }
  showSettled();
  return before == settledRecipe();
}

void Document::selectStep(int step) {
  if (step >= 0 && std::exchange(selected_, step) != step) emit recipeChanged();
}

void Document::setView(ViewState view) {
  // A workspace may describe a file that has since been replaced by one of another rank.
  const int rank = file_.array.rank();
  const bool hasPlane =
      view.columnAxis < rank && view.rowAxis < view.columnAxis && view.rowAxis >= (rank > 1 ? 0 : -1);
  if (!hasPlane) {
    view.rowAxis = rank - 2;
    view.columnAxis = rank - 1;
  }
  if (rank < 3) view.orthogonal = view.projection = view.volume.isShown = false;
  if (std::exchange(view_, view) != view) emit viewChanged();
}

}  // namespace fscope::ui
