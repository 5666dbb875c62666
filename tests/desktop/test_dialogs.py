"""Every dialog, by keyboard alone."""
import json
import os

import h5py
import mrcfile
import numpy as np
import tifffile
from PIL import Image

EXPORT = "Export at full resolution"


def assert_is_magnitude(found, samples):
    wanted = abs(np.fft.fftshift(np.fft.fftn(samples)))
    np.testing.assert_allclose(found, wanted, atol=1e-5 * wanted.max())


def test_a_volume_opens_shows_its_spectrum_and_is_exported(user):
    volume = np.random.default_rng(2).normal(size=(21, 26, 31)).astype(np.float32)
    mrcfile.write(user.folder / "volume.mrc", volume, voxel_size=2)
    user.sit_at(1366, 768)
    user.start()
    user.keys("ctrl+o", "Open")
    user.answer("volume.mrc", "volume.mrc")
    user.spectrum_pixels()
    user.keys("ctrl+e", EXPORT)
    user.keys("Return", "volume.mrc")
    assert_is_magnitude(tifffile.imread(user.written("volume-magnitude.tif")), volume)


def test_escape_leaves_every_dialog_and_writes_nothing(user, image):
    user.sit_at()
    program = user.start("image.npy", shows="image.npy")
    for keys, title in [("ctrl+o", "Open"), ("ctrl+shift+o", "Open folder"), ("alt+f w", "Open raw samples"),
                        ("ctrl+e", EXPORT), ("ctrl+shift+e", "Export figure"),
                        ("alt+f a", "Apply recipe"), ("ctrl+shift+s", "Save recipe"),
                        ("ctrl+s", "Save workspace"), ("F1", "Mouse and keys"),
                        ("alt+h a", "About FourierScope")]:
        user.keys(keys, title)
        user.keys("Escape", "image.npy")
    user.keys("F1", "Mouse and keys")
    user.keys("Return", "image.npy")
    user.quit(program)
    assert sorted(os.listdir(user.folder)) == ["home", "image.npy"]


def test_the_export_dialog_follows_tab_and_browses(user, image):
    user.sit_at()
    user.start("image.npy", shows="image.npy")
    user.keys("ctrl+e", EXPORT)
    user.answer("missing/phase.npy", EXPORT)
    # Back through Format, Half spectrum and Centred to Part, which goes to Phase.
    user.keys("shift+Tab shift+Tab shift+Tab space shift+Tab Down Down Down Down")
    user.keys("alt+f Tab Return", "Export")
    user.keys("ctrl+a")
    user.answer(str(user.folder / "phase.npy"), EXPORT)
    user.keys("Return", "image.npy")
    phase = np.load(user.written("phase.npy"))
    np.testing.assert_allclose(np.exp(1j * phase), np.exp(1j * np.angle(np.fft.fft2(image))), atol=1e-3)


def test_raw_samples_are_described(user):
    samples = np.random.default_rng(3).integers(0, 60000, (7, 11))
    (user.folder / "samples.raw").write_bytes(b"head" + samples.astype(">u2").tobytes())
    user.sit_at()
    user.start("samples.raw", shows="Open raw samples")
    user.keys("Escape", "FourierScope")
    user.keys("alt+f w", "Open raw samples")
    chooser = user.xdotool("getwindowfocus")
    user.type("samples.raw")
    user.keys("Return")
    user.wait_for(lambda: user.xdotool("getwindowfocus") != chooser, "the layout's dialog")
    user.sees("Open raw samples")
    user.type("70x11")  # Too large, so Enter does nothing.
    user.keys("Return ctrl+a")
    user.type("7x11\t\t4\t")
    user.keys("Down Return", "samples.raw")
    assert_is_magnitude(user.export("out.npy"), samples)


def test_a_dataset_and_a_folder_are_chosen(user, image):
    with h5py.File(user.folder / "two.h5", "w") as file:
        file["a"], file["b"] = image, image[:20] ** 2
    (user.folder / "slices").mkdir()
    for index in range(3):
        tifffile.imwrite(user.folder / f"slices/{index}.tif", (image + index).astype(np.float32))
    user.sit_at()
    user.start("two.h5", shows="Choose what to open")
    user.keys("Escape", "FourierScope")
    user.keys("ctrl+o", "Open")
    user.answer("two.h5", "Choose what to open")
    user.keys("Down Return", "two.h5: /b")
    assert_is_magnitude(user.export("b.npy"), image[:20] ** 2)
    user.keys("ctrl+shift+o", "Open folder")
    user.answer("slices", "slices")
    user.keys("ctrl+e", EXPORT)
    user.keys("alt+a End alt+f")
    user.answer("stack.npy", "slices")
    np.testing.assert_allclose(np.load(user.written("stack.npy")), [image, image + 1, image + 2], rtol=1e-6)


def test_tables_figures_recipes_and_workspaces_are_saved_and_used(user, image):
    user.sit_at()
    program = user.start("image.npy", "--panel", "profile", shows="image.npy")
    user.spectrum_pixels()
    user.keys("ctrl+shift+e", "Export figure")
    user.keys("Return", "Save figure")
    user.answer("figure", "image.npy")
    # Work is done in turn, so the profile has been measured by the time that this is written.
    assert Image.open(user.written("figure.png")).width > 1000
    user.keys("alt+s", "Export table")
    user.keys("Return", "image.npy")
    profile = np.genfromtxt(user.written("image-profile.csv"), delimiter=",", names=True)
    density = next(name for name in profile.dtype.names if name.lower().startswith("psd"))
    assert abs(profile[profile.dtype.names[0]][np.nanargmax(profile[density])] - 1 / 5) < 1 / 37
    user.keys("alt+g", "Export figure")
    user.answer("profile.pdf", "image.npy")
    assert user.written("profile.pdf").read_bytes().startswith(b"%PDF")

    user.keys("d ctrl+shift+s", "Save recipe")
    user.keys("Return", "image.npy")
    assert "detrend" in user.written("image-recipe.json").read_text()
    user.keys("ctrl+z alt+f a", "Apply recipe")
    user.answer("image-recipe.json", "image.npy")
    user.keys("ctrl+s", "Save workspace")
    user.answer("work", "image.npy")
    assert json.loads(user.written("work.fsw").read_text())["files"][0]["relative_path"] == "image.npy"
    user.quit(program)

    (user.folder / "image.npy").rename(user.folder / "moved.npy")
    # Files are read in turn, so the first has been missed by the time that the second shows.
    user.start("work.fsw", "figure.png", shows="figure.png")
    user.keys("alt+l", "Locate image.npy")
    user.answer("moved.npy", "moved.npy")
    assert_is_magnitude(user.export("out.npy"), image - image.mean())


def test_names_that_are_not_utf8(user, image):
    folder, name, shown = os.fsdecode(b"r\xe9sum\xe9"), os.fsdecode(b"it's 5\xb5m"), "it's 5\ufffdm.npy"
    (user.folder / folder).mkdir()
    (user.folder / "image.npy").rename(user.folder / folder / f"{name}.npy")
    user.sit_at()
    program = user.start(f"{folder}/{name}.npy", shows=shown)
    user.keys("d ctrl+e", EXPORT)
    user.keys("Return", shown)
    exported = user.written(f"{folder}/{name}-magnitude.tif")
    assert_is_magnitude(tifffile.imread(exported), image - image.mean())

    exported.unlink()
    user.keys("ctrl+shift+c")
    command = user.wait_for(lambda: user.call("xclip", "-o", "-selection", "clipboard").stdout, "a command")
    assert user.call("sh", "-c", f"{command} --device cpu").returncode == 0
    assert_is_magnitude(tifffile.imread(exported), image - image.mean())

    user.keys("ctrl+s", "Save workspace")
    user.keys("Return", shown)
    user.written(f"{folder}/{name}.fsw")
    user.quit(program)
    user.start()
    for index, keys in enumerate(["alt+f r Return", "alt+f r Down Return", "alt+f i Return"]):
        user.keys(keys, shown)
        user.keys("ctrl+e", EXPORT)
        user.answer(f"{index}.npy", shown)
        assert_is_magnitude(np.load(user.written(f"{folder}/{index}.npy")), image - image.mean())
        user.keys("ctrl+w", "FourierScope")
