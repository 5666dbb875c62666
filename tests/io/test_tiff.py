import struct
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image

from writers import TYPES, lsm_info


@pytest.mark.parametrize("dtype", TYPES)
@pytest.mark.parametrize("options", [
    {}, {"byteorder": ">", "rowsperstrip": 5}, {"byteorder": ">", "tile": (16, 16), "compression": "zlib"},
    {"bigtiff": True, "compression": "zlib", "rowsperstrip": 7}])
def test_reads_every_type(fscope, noise, dtype, options):
    data = noise((2, 19, 37), dtype)
    tifffile.imwrite("a.tif", data, **options)
    fscope.check("a.tif", data)


@pytest.mark.parametrize("options", [
    {}, {"tile": (256, 128)}, {"compression": "zlib", "compressionargs": {"level": 1}, "rowsperstrip": 100}])
def test_reads_pages_that_threads_share(fscope, options):
    data = np.arange(2 * 1201 * 1103, dtype="u4").reshape(2, 1201, 1103)
    tifffile.imwrite("a.tif", data, byteorder=">", **options)
    fscope.check("a.tif", data)


def test_widens_halves_and_bits(fscope, noise):
    halves = noise((5, 7), ">f2")
    tifffile.imwrite("a.tif", halves)
    fscope.check("a.tif", halves.astype("f4"))
    bits = noise((5, 13), bool)
    tifffile.imwrite("a.tif", bits)
    fscope.check("a.tif", bits.astype("u1"))
    Image.fromarray(bits).save("a.tif", compression="group4")
    fscope.check("a.tif", bits.astype("u1"))


@pytest.mark.parametrize("bits", [2, 4, 10, 12, 14, 24])
def test_unpacks_narrow_samples(fscope, noise, bits):
    data = noise((3, 5), "u4") >> (32 - bits)
    digits = (data[..., None] >> np.arange(bits)[::-1] & 1).astype("u1")
    tifffile.imwrite("a.tif", np.packbits(digits.reshape(3, -1), axis=1), byteorder=">", metadata=None)
    with tifffile.TiffFile("a.tif", mode="r+") as file:
        file.pages[0].tags["ImageWidth"].overwrite(5)
        file.pages[0].tags["BitsPerSample"].overwrite(bits)
    assert fscope.read("a.tif").tolist() == data.tolist()


def test_three_grey_pages_are_a_stack_and_rgb_is_one_image(fscope, ramp):
    tifffile.imwrite("a.tif", ramp[:3], photometric="minisblack", metadata=None)
    fscope.check("a.tif", ramp[:3])
    tifffile.imwrite("a.tif", np.full((4, 6, 3), (10, 20, 30), "u1"))
    fscope.check("a.tif", np.full((4, 6), 18.15, "f4"))


@pytest.mark.parametrize("options", [{}, {"tile": (16, 16)}])
def test_colour_planes(fscope, noise, luma, options):
    rgb = noise((2, 19, 23, 3), "u2")
    tifffile.imwrite("a.tif", np.moveaxis(rgb, -1, 1), photometric="rgb", planarconfig="separate", **options)
    fscope.check("a.tif", luma(rgb), tolerance=0.01)
    fscope.check("a.tif", rgb[..., 2], "--channel", "blue")


def test_two_channels_and_min_is_white_stay_as_stored(fscope, noise):
    data = noise((5, 7, 2), "u1")
    tifffile.imwrite("a.tif", data, photometric="miniswhite", planarconfig="contig")
    fscope.check("a.tif", data[..., 0])
    assert "--channel" in fscope.notices
    fscope.check("a.tif", data[..., 1], "--channel", "1")
    assert "choose from 0, 1" in fscope.refusal("a.tif", "--channel", "red")


@pytest.mark.parametrize("mode, compression", [
    ("P", "tiff_lzw"), ("RGB", "jpeg"), ("YCbCr", "jpeg"), ("CMYK", None), ("RGBA", "packbits")])
def test_colour_models(fscope, noise, luma, mode, compression):
    picture = Image.fromarray(noise((4, 5, 3), "u1")).resize((45, 33))
    picture.convert(mode).save("a.tif", compression=compression)
    fscope.check("a.tif", luma(np.asarray(Image.open("a.tif").convert("RGB"))), tolerance=1.5)


def test_imagej_palette_is_only_for_display(fscope, noise):
    data = noise((5, 7), "u1")
    tifffile.imwrite("a.tif", data, imagej=True, colormap=noise((3, 256), "u2"))
    fscope.check("a.tif", data)


def test_imagej_stack_with_one_directory(fscope, ramp):
    tifffile.imwrite("a.tif", ramp, imagej=True, truncate=True, byteorder=">", metadata={"axes": "ZYX"})
    assert len(tifffile.TiffFile("a.tif").pages) == 1
    fscope.check("a.tif", ramp)
    Path("a.tif").write_bytes(Path("a.tif").read_bytes()[:-48])
    assert "cut short" in fscope.refusal("a.tif")


def test_imagej_calibration(fscope, ramp):
    tifffile.imwrite("a.tif", ramp, imagej=True, resolution=(4, 2),
                     metadata={"axes": "ZYX", "unit": "nm", "spacing": 3})
    fscope.check_scales("a.tif", [3, 0.5, 0.25], ["nm"] * 3)


def test_imagej_hyperstack(fscope, noise):
    data = noise((2, 3, 4, 5, 7), "u2")
    tifffile.imwrite("a.tif", data, imagej=True, resolution=(5, 5), metadata={
        "axes": "TZCYX", "unit": "\\u00B5m", "spacing": 2, "finterval": 40, "tunit": "ms"})
    fscope.check("a.tif", data[:, :, 3], "--channel", "3")
    fscope.check_scales("a.tif", [0.04, 2, 0.2, 0.2], ["s", "um", "um", "um"])


def test_imagej_signed_data(fscope, ramp):
    tifffile.imwrite("a.tif", ramp[1] + 32668, imagej=True, metadata={"cf": 0, "c0": -32768.0, "c1": 1.0})
    fscope.check("a.tif", ramp[0].astype("f4"))


@pytest.mark.parametrize("axes", ["TZCYX", "CTZYX", "ZCTYX"])
def test_ome_dimension_orders(fscope, noise, axes):
    data = noise((2, 3, 4, 5, 7), "u2")
    tifffile.imwrite("a.ome.tif", data.transpose(["TZCYX".index(axis) for axis in axes]),
                     photometric="minisblack", metadata={
        "axes": axes, "PhysicalSizeX": 0.1, "PhysicalSizeY": 200, "PhysicalSizeYUnit": "nm",
        "PhysicalSizeZ": 3, "PhysicalSizeZUnit": "µm", "TimeIncrement": 0.5})
    fscope.check("a.ome.tif", data[:, :, 2], "--channel", "2")
    fscope.check_scales("a.ome.tif", [0.5, 3, 200, 0.1], ["s", "um", "nm", "um"])


def test_ome_with_two_images(fscope, ramp):
    with tifffile.TiffWriter("a.ome.tif") as file:
        file.write(ramp, metadata={"axes": "ZYX", "Name": "left"})
        file.write(ramp[:2] + 1, metadata={"axes": "ZYX", "Name": "right"})
    assert "right" in fscope.refusal("a.ome.tif")
    fscope.check("a.ome.tif", ramp[:2] + 1, "--dataset", "1")


@pytest.mark.parametrize("marked", [0, 1])
def test_thumbnails_are_left_out(fscope, noise, marked):
    data = noise((2, 32, 40), "u2")
    with tifffile.TiffWriter("a.tif") as file:
        file.write(noise((4, 5, 3), "u1"), subfiletype=marked, metadata=None)
        for page in data:
            file.write(page, metadata=None)
            file.write(page[::2, ::2], subfiletype=marked, metadata=None)
    fscope.check("a.tif", data)


def test_four_axes_from_tifffile(fscope, noise):
    data = noise((2, 5, 6, 7), "f4")
    tifffile.imwrite("a.tif", data)
    fscope.check("a.tif", data)


@pytest.mark.parametrize("tags, spacing, units", [
    ([(34682, "s", 0, "[EScan]\r\nPixelWidth=9\r\n\r\n"
       "[Scan]\r\nPixelWidth=2e-009\r\nPixelHeight=3e-009\r\n")], [3e-9, 2e-9], ["m", "m"]),
    ([(34118, "B", 0, b"0\r\n0\r\n0\r\n1.2e-008\r\nAP_PIXEL_SIZE\r\nPixel Size = 12 nm\r\n"
       b"AP_WIDTH\r\nWidth = 12.30 \xb5m\r\n")], [2.05, 2.05], ["um", "um"]),
    ([(34118, "s", 0, "0\r\n0\r\n0\r\n1.2e-008\r\n")], [2.048e-6, 2.048e-6], ["m", "m"]),
    ([(65003, "s", 0, b"\xb5m"), (65004, "s", 0, "nm"), (65009, "d", 1, 0.25), (65010, "d", 1, 7.0)],
     [7, 0.25], ["nm", "um"])])
def test_microscope_calibrations(fscope, ramp, tags, spacing, units):
    tifffile.imwrite("a.tif", ramp[0], resolution=(96, 96), extratags=[
        (code, kind, len(value) if kind == "B" else count, value) for code, kind, count, value in tags])
    fscope.check_scales("a.tif", spacing, units)


def test_zeiss_confocal_stack(fscope, noise):
    data = noise((2, 3, 3, 4, 6), "u1")
    info = lsm_info(2, 3, [1e-7, 2e-7, 3e-6], 0.5)
    tifffile.imwrite("a.lsm", data, photometric="rgb", planarconfig="separate", metadata=None,
                     extratags=[(34412, "B", len(info), info, True)])
    fscope.check("a.lsm", data[:, :, 0])
    fscope.check_scales("a.lsm", [0.5, 3, 0.2, 0.1], ["s", "um", "um", "um"])


def test_only_a_fine_resolution_is_a_calibration(fscope, ramp):
    for dpi in 72, 96, 300:
        tifffile.imwrite("a.tif", ramp[0], resolution=(dpi, dpi), resolutionunit="inch")
        fscope.check_scales("a.tif", [None, None], [None, None])
    tifffile.imwrite("a.tif", ramp[0], resolution=(40000, 20000), resolutionunit="centimeter")
    fscope.check_scales("a.tif", [5e-4, 2.5e-4], ["mm", "mm"])


@pytest.mark.parametrize("options", [{"compression": "tiff_lzw"}, {"compression": "jpeg"}, {}])
def test_cut_files(fscope, noise, options):
    pages = [Image.fromarray(page) for page in noise((3, 40, 32), "u1")]
    pages[0].save("a.tif", save_all=True, append_images=pages[1:], **options)
    fscope.check_cuts(Path("a.tif"), spare=16)


@pytest.mark.parametrize("dtype", TYPES)
def test_tifffile_reads_ours(fscope, noise, dtype):
    data = noise((3, 5, 7, 9), dtype)
    back = tifffile.imread(fscope.write(data, "a.tif"))
    assert back.dtype == data.dtype and np.array_equal(back, data)
    assert ("complex" in fscope.notices) == (data.dtype.kind == "c")
    assert ("ImageJ" in fscope.notices) == (dtype in "i1 u8 i8 f8 c8 c16".split())


@pytest.mark.parametrize("spacing, unit, expected", [
    ("3,0.5,0.25nm", "nm", (3, 0.5, 0.25)), ("3e-10,2e-10,1e-10m", "micron", (3e-4, 2e-4, 1e-4))])
def test_our_calibration_for_imagej(fscope, ramp, spacing, unit, expected):
    with tifffile.TiffFile(fscope.write(ramp, "a.tif", "--spacing", spacing)) as file:
        steps = [file.pages[0].tags[name].value for name in ("YResolution", "XResolution")]
        assert file.imagej_metadata["unit"] == unit
        assert [file.imagej_metadata["spacing"]] + [b / a for a, b in steps] == pytest.approx(expected)
        assert file.series[0].dataoffset is not None, "ImageJ needs the planes back to back"


@pytest.mark.parametrize("order", "<>")
def test_24_bits_as_imagemagick_writes_them(fscope, noise, order):
    data = noise((3, 5), "u4") >> 8
    stored = data.astype(">u4").view("u1").reshape(3, 5, 4)[..., 1:]
    tifffile.imwrite("a.tif", stored[..., ::1 if order == "<" else -1].reshape(3, 15), byteorder=order,
                     metadata=None, software=False, extratags=[(265, "H", 1, 1), (297, "H", 2, (0, 1))])
    with tifffile.TiffFile("a.tif", mode="r+") as file:
        file.pages[0].tags["ImageWidth"].overwrite(5)
        file.pages[0].tags["BitsPerSample"].overwrite(24)
        # tifffile does not write FillOrder, so a neighbouring tag stands in for it until here.
        file.filehandle.seek(file.pages[0].tags[265].offset)
        file.filehandle.write(struct.pack(order + "H", 266))
    fscope.check("a.tif", data)
    assert "ImageMagick" in fscope.notices
