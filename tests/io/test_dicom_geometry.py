"""The order, the place and the spacing of DICOM frames, and what in them is no data."""
import re

import nibabel
import numpy as np
import pytest
from nibabel.affines import from_matvec
from pydicom import uid
from pydicom.pixel_data_handlers import apply_modality_lut
from scipy.spatial.transform import Rotation

from writers import dicom_image as image, dicom_item as item, save_dicom as save

MIDNIGHT = ["20240229235958.5", "20240301000001", "20240301000003.5"]
TURN = Rotation.from_rotvec([0.3, -0.5, 0.2]).as_matrix()
ORIENTATION = [round(cosine, 7) for cosine in TURN[:, :2].T.ravel()]


def corner(z, tilt=0):
    return [round(value, 6) for value in TURN @ [0, tilt * z, 1.5 * z] + [10, -20, 30]]


def patient_affine(tilt=0):
    return np.diag([-1, -1, 1, 1]) @ from_matvec(TURN @ [[0.4, 0, 0], [0, 0.3, tilt], [0, 0, 1.5]], corner(0))


def enhanced(data, frames, content=lambda time: item(TemporalPositionIndex=time + 1), **values):
    """`frames` lists the time and slice of each."""
    shared = item(PixelMeasuresSequence=[item(PixelSpacing=[0.3, 0.4])],
                  PlaneOrientationSequence=[item(ImageOrientationPatient=ORIENTATION)])
    groups = [item(PlanePositionSequence=[item(ImagePositionPatient=corner(z))],
                   FrameContentSequence=[content(time)],
                   PixelValueTransformationSequence=[item(RescaleSlope=1, RescaleIntercept=time + z)])
              for time, z in frames]
    return image(np.array([data[time, z] - time - z for time, z in frames], "i2"),
                 SharedFunctionalGroupsSequence=[shared], PerFrameFunctionalGroupsSequence=groups, **values)


def check_place(fscope, path, affine):
    fscope.run("convert", path, "-o", "b.nii")
    np.testing.assert_allclose(nibabel.load("b.nii").affine, affine, atol=1e-4)


@pytest.mark.parametrize("files", [1, 3])
@pytest.mark.parametrize("content, interval", [
    (lambda time: item(TemporalPositionIndex=time + 1), None),
    (lambda time: item(DimensionIndexValues=[1, time + 1]), None),
    (lambda time: item(FrameAcquisitionDateTime=MIDNIGHT[time]), 2.5)])
def test_enhanced_frames_are_sorted(fscope, noise, files, content, interval):
    data = noise((3, 5, 4, 6), "i1").astype("f4")
    frames = np.random.default_rng(5).permutation(list(np.ndindex(3, 5))).tolist()
    for index in range(files):
        save(f"mr/{index}", enhanced(data, frames[index::files], content))
    fscope.check("mr", data)
    fscope.check_scales("mr", [interval, 1.5, 0.3, 0.4], [interval and "s", "mm", "mm", "mm"])
    check_place(fscope, "mr", patient_affine())


def test_frames_that_fall_keep_their_order_and_their_place(fscope, noise):
    data = noise((1, 5, 4, 6), "i1").astype("f4")
    save("a.dcm", enhanced(data, [(0, z) for z in range(4, -1, -1)]))
    fscope.check("a.dcm", data[0, ::-1])
    check_place(fscope, "a.dcm", patient_affine() @ from_matvec(np.diag([1, 1, -1]), [0, 0, 4]))


def test_frames_in_several_directions_are_no_volume(fscope, noise):
    data = noise((1, 3, 4, 6), "i1").astype("f4")
    file = enhanced(data, [(0, 1), (0, 0), (0, 2)])
    file.PerFrameFunctionalGroupsSequence[1].PlaneOrientationSequence = [
        item(ImageOrientationPatient=[0, 1, 0, 0, 0, 1])]
    fscope.check(save("a.dcm", file), data[0, [1, 0, 2]])
    assert "different directions" in fscope.notices


@pytest.mark.parametrize("tilt", [0, 0.5])
def test_a_series_keeps_its_place(fscope, noise, tilt):
    for z in range(8):
        save(f"ct/{7 * z % 8}", image(noise((9, 11), "i2"), PixelSpacing=[0.3, 0.4], SliceThickness=1.5,
                                      ImagePositionPatient=corner(z, tilt),
                                      ImageOrientationPatient=ORIENTATION))
    check_place(fscope, "ct", patient_affine(tilt))
    assert nibabel.load("b.nii").header["qform_code"] == (0 if tilt else 1)
    fscope.run("profile", "ct")
    assert ("angle" in fscope.notices) == bool(tilt)
    check_place(fscope, "ct/0", patient_affine())


@pytest.mark.parametrize("values", [dict(FrameTime=40), dict(FrameTimeVector=[0, 40, 40, 40, 40])])
def test_a_film(fscope, ramp, values):
    fscope.check_scales(save("a.dcm", image(ramp, **values)), [0.04, None, None], ["s", None, None])


@pytest.mark.parametrize("values, words", [
    (dict(PixelSpacing=[0.3, 0.4], ImagerPixelSpacing=[0.36, 0.48]), ""),
    (dict(ImagerPixelSpacing=[0.3, 0.4]), "at the detector"),
    (dict(PixelSpacing=[0.3, 0.4], ImagerPixelSpacing=[0.3, 0.4], DistanceSourceToDetector=1000,
          DistanceSourceToPatient=800), "--spacing 0.24,0.32mm"),
    (dict(ImagePlanePixelSpacing=[0.3, 0.4], RTImageSID=2000, RadiationMachineSAD=1000),
     "isocentre, give --spacing 0.15,0.2mm"),
    (dict(NominalScannedPixelSpacing=[0.3, 0.4]), "scanned film")])
def test_where_a_spacing_was_measured(fscope, ramp, values, words):
    fscope.check_scales(save("a.dcm", image(ramp[0], **values)), [0.3, 0.4], ["mm"] * 2)
    fscope.read("a.dcm")
    assert words in fscope.notices and bool(words) == bool(fscope.notices)


@pytest.mark.parametrize("syntax", [uid.ExplicitVRLittleEndian, uid.ImplicitVRLittleEndian])
def test_ultrasound_regions(fscope, noise, syntax):
    def region(unit, step):
        return item(RegionLocationMinX0=2, RegionLocationMinY0=3, RegionLocationMaxX1=30,
                    RegionLocationMaxY1=9, PhysicalUnitsXDirection=unit, PhysicalUnitsYDirection=3,
                    PhysicalDeltaX=step, PhysicalDeltaY=0.03)
    save("a.dcm", image(noise((20, 30), "u1"), syntax,
                        SequenceOfUltrasoundRegions=[region(4, 9), region(3, 0.04)]))
    fscope.check_scales("a.dcm", [0.3, 0.4], ["mm"] * 2)
    fscope.read("a.dcm")
    assert "--roi 3:10,2:30" in fscope.notices


@pytest.mark.parametrize("dtype, first", [("i2", -40), ("u2", 30), ("u1", 0)])
def test_a_modality_lookup_table(fscope, noise, dtype, first):
    table = item()
    table.add_new("LUTDescriptor", "SS" if first < 0 else "US", [100, first, 16])
    table.add_new("LUTData", "US", noise(100, "u2").tolist())
    data = np.arange(-60, 180).reshape(12, 20).astype(dtype)
    file = image(data, ModalityLUTSequence=[table])
    fscope.check(save("a.dcm", file), apply_modality_lut(data.astype(int), file))
    table.LUTData = table.LUTData[:90]
    assert "fewer than its 100 entries" in fscope.refusal(save("a.dcm", file))


@pytest.mark.parametrize("limit", [None, -1990])
def test_padding_is_named_with_a_region_that_is_free_of_it(fscope, noise, limit):
    y, x = np.mgrid[:61, :70]
    data = noise((2, 61, 70), "i1").astype("i2")
    data[1, np.hypot(y - 30, x - 33) > 29] = -1995 if limit else -2000
    file = image(data, RescaleSlope=1, RescaleIntercept=-1024)
    file.add_new("PixelPaddingValue", "SS", -2000)
    if limit:
        file.add_new("PixelPaddingRangeLimit", "SS", limit)
    fscope.check(save("a.dcm", file), np.float32(data - 1024))
    inside = fscope.read("a.dcm", "--roi", re.search(r"padding.*--roi (\S+)\.", fscope.notices)[1])
    assert inside.min() > -1200 and inside[0].size >= 41 * 41
    file.PixelData = data.clip(-500).tobytes()
    fscope.read(save("a.dcm", file))
    assert fscope.notices == ""


def test_a_mosaic_is_named(fscope, noise):
    file = image(noise((12, 18), "u2"), ImageType=["ORIGINAL", "PRIMARY", "M", "MOSAIC"])
    file.add_new(0x0019100A, "US", 7)
    fscope.read(save("a.dcm", file))
    assert "mosaic" in fscope.notices and "--roi 0:4,0:6" in fscope.notices
