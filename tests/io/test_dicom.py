import io
from pathlib import Path

import numpy as np
import pydicom
import pytest
from PIL import Image
from pydicom import uid
from pydicom.pixel_data_handlers import convert_color_space

from writers import dicom_image as image, dicom_item as item, save_dicom as save


def save_slice(name, data, z, **values):
    save(name, image(data, **{"ImagePositionPatient": [0, 0, z], "SliceThickness": 5,
                              "PixelSpacing": [2, 0.5], "ImageOrientationPatient": [1, 0, 0, 0, 1, 0],
                              **values}))


@pytest.mark.parametrize("syntax", [uid.ExplicitVRLittleEndian, uid.ImplicitVRLittleEndian,
                                    uid.ExplicitVRBigEndian, uid.DeflatedExplicitVRLittleEndian,
                                    uid.RLELossless])
def test_transfer_syntaxes(fscope, noise, syntax):
    data = noise((3, 19, 22), "i2")
    save("a.dcm", image(data, syntax))
    fscope.check("a.dcm", data)


def test_no_preamble_and_pixel_spacing(fscope, ramp):
    file = image(ramp[1], uid.ImplicitVRLittleEndian, PixelSpacing=[2, 0.5])
    del file.file_meta
    file.save_as("bare")
    fscope.check("bare", ramp[1])
    fscope.check_scales("bare", [2, 0.5], ["mm", "mm"])


def test_series_is_ordered_by_position(fscope, ramp):
    for name, z in ("1", 4), ("2", 0), ("10", 2):
        save_slice(f"ct/{name}", ramp[z], z, InstanceNumber=name, RescaleSlope=z + 1, RescaleIntercept=-z)
    Path("ct/notes.txt").write_text("taken on Monday")
    fscope.check("ct", np.float32([ramp[z] * (z + 1.0) - z for z in (0, 2, 4)]))
    assert "notes.txt" in fscope.notices
    fscope.check_scales("ct", [2, 2, 0.5], ["mm"] * 3)


def test_a_cut_slice_fails_its_series(fscope, ramp):
    for z in range(3):
        save_slice(f"ct/{z}", ramp[z], z)
    whole = Path("ct/2").read_bytes()
    for length in 0, 100, 200, whole.index(b"\x28\0\x02\0"), whole.index(b"\xe0\x7f\x10\0"), len(whole) - 2:
        Path("ct/2").write_bytes(whole[:length])
        assert "ct: 2: " in fscope.refusal("ct"), length


def test_a_missing_slice_leaves_z_without_spacing(fscope, ramp):
    for z in 0, 1, 3:
        save_slice(f"ct/{z}", ramp[z], z)
    fscope.check_scales("ct", [None, 2, 0.5], [None, "mm", "mm"])
    fscope.read("ct")
    assert "unevenly" in fscope.notices


def test_several_series_and_volumes_in_time(fscope, noise):
    data = noise((2, 3, 5, 6), "u2")
    for time, z in np.ndindex(2, 3):
        save_slice(f"study/a/{z}{time}", data[time, z], z, InstanceNumber=3 * time + z)
    save_slice("study/b/0", data[0, 0], 0, SeriesInstanceUID="1.2.9", SeriesNumber=7,
               SeriesDescription="scout")
    assert "7  (1x5x6 scout, from b/0)" in fscope.refusal("study")
    fscope.check("study", data, "--dataset", "1")
    fscope.check("study", data[0, 0], "--dataset", "1.2.9")


@pytest.mark.parametrize("syntax", [uid.ExplicitVRLittleEndian, uid.ImplicitVRLittleEndian])
def test_functional_groups(fscope, ramp, syntax):
    shared = item(PixelMeasuresSequence=[item(PixelSpacing=[0.3, 0.4], SliceThickness=9)],
                  PlaneOrientationSequence=[item(ImageOrientationPatient=[0, 1, 0, 0, 0, -1])])
    frames = [item(PlanePositionSequence=[item(ImagePositionPatient=[1.5 * z, 7, 7])],
                   PixelValueTransformationSequence=[item(RescaleSlope=2, RescaleIntercept=z)])
              for z in range(5)]
    save("a.dcm", image(ramp, syntax, SharedFunctionalGroupsSequence=[shared],
                        PerFrameFunctionalGroupsSequence=frames))
    fscope.check("a.dcm", np.float32(2 * ramp + np.arange(5)[:, None, None]))
    fscope.check_scales("a.dcm", [1.5, 0.3, 0.4], ["mm"] * 3)


def test_bits_above_the_stored_ones_are_no_part_of_the_value(fscope):
    save("a.dcm", image(np.array([[0x0FFF, 0x07FF], [0x1001, 0x0800]], "i2"), BitsStored=12, HighBit=11))
    assert fscope.read("a.dcm").tolist() == [[-1, 2047], [1, -2048]]


@pytest.mark.parametrize("planar", [0, 1])
@pytest.mark.parametrize("model", ["RGB", "YBR_FULL", "RLE"])
def test_colour(fscope, noise, luma, planar, model):
    rgb = noise((2, 5, 6, 3), "u1")
    stored = convert_color_space(rgb, "RGB", model) if model == "YBR_FULL" else rgb
    file = image(stored, SamplesPerPixel=3, PhotometricInterpretation=model.replace("RLE", "RGB"),
                 PlanarConfiguration=planar)
    if model == "RLE":
        file.compress(uid.RLELossless, rgb, encoding_plugin="pydicom")
    elif planar:
        file.PixelData = np.moveaxis(stored, -1, 1).tobytes()
    save("a.dcm", file)
    fscope.check("a.dcm", luma(rgb), tolerance=1.2)


def test_jpeg_colour(fscope, noise, luma):
    packed = io.BytesIO()
    Image.fromarray(noise((3, 3, 3), "u1")).resize((32, 24)).save(packed, "JPEG", subsampling=1)
    rgb = np.asarray(Image.open(packed))
    save("a.dcm", image(rgb, uid.JPEGBaseline8Bit, SamplesPerPixel=3, PlanarConfiguration=0,
                        PhotometricInterpretation="YBR_FULL_422",
                        PixelData=pydicom.encaps.encapsulate([packed.getvalue()])))
    fscope.check("a.dcm", luma(rgb), tolerance=1.5)
    fscope.check_cuts(Path("a.dcm"))


def test_too_few_pixels(fscope, ramp):
    save("a.dcm", image(ramp, NumberOfFrames=6))
    assert "cut short" in fscope.refusal("a.dcm")


def test_a_dose_of_one_frame(fscope, ramp):
    data = ramp[1].astype("u4")
    save("a.dcm", image(data, SOPClassUID=uid.RTDoseStorage, DoseGridScaling=0.5, PixelSpacing=[2, 3],
                        GridFrameOffsetVector=[0, 5, 10], FrameIncrementPointer=0x3004000C))
    fscope.check("a.dcm", data / 2)


@pytest.mark.parametrize("dtype, element", [("f4", "FloatPixelData"), ("f8", "DoubleFloatPixelData")])
def test_parametric_maps(fscope, noise, dtype, element):
    data = noise((3, 5, 7), dtype)
    file = image(data, SOPClassUID=uid.ParametricMapStorage, **{element: data.tobytes()})
    del file.PixelData
    save("a.dcm", file)
    fscope.check("a.dcm", data)


def test_signed_samples_that_were_compressed_as_unsigned(fscope):
    data = np.array([[-2000, -1, 0, 1500]] * 32, "i2").repeat(8, axis=1)
    packed = io.BytesIO()
    Image.frombytes("I;16", (32, 32), (data & 0x1FFF).tobytes()).save(packed, "JPEG2000", no_jp2=True)
    save("a.dcm", image(data, uid.JPEG2000Lossless, BitsStored=13, HighBit=12,
                        PixelData=pydicom.encaps.encapsulate([packed.getvalue()])))
    fscope.check("a.dcm", data)


def test_what_gdcm_would_misread_is_refused(fscope, noise):
    save("a.dcm", image(noise((5, 6, 3), "u2"), uid.RLELossless, SamplesPerPixel=3, PlanarConfiguration=0,
                        PhotometricInterpretation="RGB"))
    assert "uncompressed" in fscope.refusal("a.dcm")
    save("a.dcm", image(noise((5, 6), "u4"), uid.ExplicitVRBigEndian))
    assert "little-endian" in fscope.refusal("a.dcm")
