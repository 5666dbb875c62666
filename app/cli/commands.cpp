#include "app/cli/commands.h"

namespace fscope::cli {

std::vector<Command> allCommands() {
  const Flag output{"--output", "OUT",
                    "The extension picks the format. The file appears whole or not at all"};
  const Flag csv{"--output", "OUT.csv", "Also write the table"};
  const Flag axes{"--axes", "y,x", "Axes to transform, by name (t, z, y, x from the end) or index"};
  const Flag roi{"--roi", "10:74,0:128", "Half-open ranges for the last axes"};
  const Flag part{"--part", "PART",
                  "complex (default), magnitude, log-magnitude, power, psd, phase, real or imag"};
  const Flag norm{"--norm", "NORM", "backward (default for fft), ortho (default for dct) or forward"};
  const Flag window{"--window", "WINDOW", "none, hann, hamming, blackman, tukey or periodic"};
  const Flag detrend{"--detrend", "TREND", "none, mean, plane or quadratic"};
  const Flag pad{"--pad", "fast|512x512", "Zeros at the end of each transformed axis"};
  const Flag tile{"--tile", "N", "Average over tiles of N samples a side that overlap by half"};
  const Flag average{"--average", "", "Average a real part over the axes that are not transformed"};
  const Flag block{"--block", "N", "Transform each block of this side on its own"};
  const Flag inverse{"--inverse", "",
                     "Transform back. A spectrum saved as HDF5 or TIFF needs no other option"};
  const Flag verify{"--verify", "", "Transform back too, report the error, and fail if it is too large"};
  const Flag step{"--step", "JSON", "Any step of a recipe. Repeatable"};
  const Flag complex{"--complex", "", "The data are complex"};
  const Flag dct{"--dct", "", "The cosine transform instead of the Fourier transform"};

  const FlagGroup reading{
      "Reading",
      {{"--spacing", "0.1,0.05nm", "Overrides the calibration of the last axes. One value serves all"},
       {"--channel", "CHANNEL", "luma (default), red, green, blue or a number from 0"},
       {"--dataset", "NAME", "Which array of a container, or which series of a DICOM folder"},
       {"--frames", "AXIS", "Move this axis first and treat it as frames, such as -1 for MATLAB's stacks"},
       {"--nan", "error|mean|zero", "What becomes of values that are not finite"},
       {"--shape", "64x512x512", "Read the file as raw samples of this shape"},
       {"--dtype", "TYPE", "Of raw samples, such as uint16, float32 or complex64"},
       {"--offset", "BYTES", "Where raw samples start"},
       {"--byte-order", "little|big", "Of raw samples"},
       {"--order", "C|F", "Of raw samples: C has the last axis fastest, F the first"}}};
  const FlagGroup computing{
      "Computing",
      {{"--device", "auto|cpu|cuda|cuda:N",
        "auto takes the faster for the job. A named device never falls back"},
       {"--precision", "single|double", "Default: double for text and for files that store doubles"},
       {"--memory-limit", "4GB", "Most memory to use on the chosen device: MB, GB, MiB or GiB"},
       {"--threads", "N", "CPU threads. Default: all that the process may use"}}};
  const auto own = [](std::vector<Flag> flags) {
    flags.push_back({"--json", "", "Print one JSON object instead of a table"});
    return FlagGroup{"Options", flags};
  };
  const Command::Operands file{"FILE", "A file, or a folder of images", 1, 1};

  return {
      {"info",
       "Show a file's shape, type and calibration",
       "info stack.tif --json",
       file,
       {own({roi}), reading, computing},
       showInfo},
      {"convert",
       "Write the array as it was read, in another format",
       "convert series/ -o volume.nii.gz",
       file,
       {own({output, roi}), reading, computing},
       convertFile},
      {"fft",
       "Fourier transform; with no option, as numpy.fft.fftn",
       "fft image.tif --window hann --part log-magnitude --shift -o spectrum.tif",
       file,
       {own({output,
             axes,
             roi,
             part,
             norm,
             {"--shift", "", "Zero frequency at index N/2. With --inverse: the input is centred"},
             {"--half", "", "As numpy.fft.rfftn, or with --inverse as irfftn"},
             inverse,
             {"--length", "N", "With --inverse --half: the last axis's original length"},
             window,
             detrend,
             pad,
             tile,
             average,
             verify,
             step}),
        reading, computing},
       fourierTransform},
      {"dct",
       "Cosine transform; with no option, as scipy.fft.dctn(norm=\"ortho\")",
       "dct frames.npy --axes y,x --block 8 -o coefficients.npy",
       file,
       {own({output, axes, roi, part, norm, block, inverse, window, detrend, pad, tile, average, verify,
             step}),
        reading, computing},
       cosineTransform},
      {"filter",
       "Transform, mask and transform back",
       "filter scan.png --remove-peaks 20 -o clean.png",
       file,
       {own({output,
             axes,
             roi,
             {"--low-pass", "4px", "Keep periods longer than this, given with its unit"},
             {"--high-pass", "20nm", "Keep periods shorter than this. With --low-pass, a band"},
             {"--notch", "KY,KX,R", "Remove a disc around a signed bin, and its mirror. Repeatable"},
             {"--wedge", "ANGLE,WIDTH", "Remove the wave vectors of a direction, in degrees. Repeatable"},
             {"--remove-peaks", "N", "Notch the N strongest peaks, with radius 3"},
             {"--soft", "W", "Width of the masks' edges in bins. Default 2; 0 is a hard edge"},
             {"--basis", "fft|dct", "The transform in which the masks act"},
             block,
             {"--keep", "0.1", "Keep this share of the coefficients: the largest"},
             {"--threshold", "T", "Keep the orthonormal coefficients above T"},
             {"--removed", "", "Write what was removed instead"},
             pad,
             part,
             norm,
             step}),
        reading, computing},
       filterFile},
      {"profile",
       "Radial or angular power profile; by default under Hann, with the mean removed",
       "profile ct/ --detrend quadratic --window none --tile 128 -o noise.csv",
       file,
       {own({csv,
             axes,
             roi,
             window,
             detrend,
             tile,
             pad,
             {"--angular", "", "By direction instead of frequency"}}),
        reading, computing},
       showProfile},
      {"peaks",
       "List the strongest peaks with period, angle and amplitude",
       "peaks lattice.dm3 --count 6",
       file,
       {own({csv, {"--count", "N", "How many at most. Default 10"}, axes, roi, detrend, tile}), reading,
        computing},
       showPeaks},
      {"fsc",
       "Fourier ring or shell correlation of two files, and the resolution",
       "fsc half1.mrc half2.mrc -o curve.csv",
       {"FILES", "Two files of one shape and spacing", 2, 2},
       {own({csv, axes, roi, window, detrend}), reading, computing},
       showShellCorrelation},
      {"correlate",
       "The shift between two files, such that B(x) = A(x - shift)",
       "correlate a.tif b.tif -o correlation.tif",
       {"FILES", "A and B; of one file, its autocorrelation", 1, 2},
       {own({{"--output", "OUT", "Write the centred correlation"}, axes, roi}), reading, computing},
       showShift},
      {"plan",
       "What a transform will cost in memory, before any data exist",
       "plan 628x628x628 --precision double --gpu-memory 4GB",
       {"SHAPE", "Such as 480x480x480", 1, 1},
       {own({complex,
             dct,
             axes,
             {"--dtype", "TYPE", "How the input is stored, such as uint16. Default: in the precision"},
             {"--verify", "", "Include the way back"},
             {"--gpu-memory", "4GB", "Plan for such a card, even where there is no GPU"}}),
        computing},
       showPlan},
      {"devices",
       "List the CPU and the GPUs with their memory",
       "devices --json",
       {},
       {own({})},
       showDevices},
      {"bench",
       "Time shapes side by side",
       "bench 256x64x256 160x64x224 224x64x160",
       {"SHAPES", "Default: a few common ones", 0, -1},
       {own({complex, dct, axes}), computing},
       showTimings},
      {"run",
       "Apply a recipe saved from the window to many files",
       "run stripes.json scans/*.tif --out-dir clean --skip-existing",
       {"FILES", "The recipe, then the files", 2, -1},
       {own({{"--out-dir", "DIR", "Where the outputs go. Several processes may share it"},
             {"--skip-existing", "", "Leave out files whose output is there: resumes a run"},
             {"--format", "tif", "The outputs' extension. Default: the recipe's"},
             {"--name", "{stem}", "The outputs' names, from {stem}, {name} and {folder} of the inputs"},
             axes,
             roi}),
        reading, computing},
       runRecipe},
  };
}

}  // namespace fscope::cli
