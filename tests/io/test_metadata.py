"""What a file says beside its samples: an instrument's settings, the names of its images, and data bars."""
import json
import struct
from pathlib import Path

import h5py
import mrcfile
import nibabel
import numpy as np
import pytest
import tifffile
from astropy.io import fits
from pydicom import uid

from writers import dicom_image, dm_file, dm_image, nrrd_file, save_dicom


def bytes_tag(code, text):
    return [(code, "B", len(text), text)]


@pytest.mark.parametrize("tags, last_row", [
    (bytes_tag(34682, b"[Beam]\r\nHV=5000\r\n[Image]\r\nResolutionX=120\r\nResolutionY=81\r\n"), 81),
    (bytes_tag(50431, b"\xff\xd8\x07\0HV=5.0e3\r\nImageStripSize=19\r\n"), 81),
    (bytes_tag(34118, b"AP_ACTUALKV\r\nEHT =  5.00 kV\r\n"), 84)])
def test_the_data_bar_of_an_sem(fscope, noise, tags, last_row):
    picture = noise((100, 120), "u1")
    picture[70:73] = 255
    picture[84:99] = 255
    picture[[84, 98]] = 0
    picture[88:94, 10:100:4] = 0
    tifffile.imwrite("a.tif", picture, extratags=tags)
    fscope.check("a.tif", picture)
    assert "data bar" in fscope.notices and f"--roi 0:{last_row},0:120" in fscope.notices
    facts = fscope.describe("a.tif")
    assert (facts["region"], facts["voltage (kV)"]) == (f"0:{last_row},0:120", "5")


def test_an_sem_picture_without_a_bar(fscope, noise):
    picture = noise((81, 120), "u1")
    picture[65:] = 0
    for tags in bytes_tag(34118, b"EHT = 5 kV\r\n"), bytes_tag(
            34682, b"ResolutionX=120\r\nResolutionY=81\r\nDatabarHeight=19\r\n"):
        tifffile.imwrite("a.tif", picture, extratags=tags)
        fscope.read("a.tif")
        assert fscope.notices == "" and fscope.describe("a.tif")["region"] == ""


def test_velox_images_go_by_their_names(fscope, ramp):
    with h5py.File("a.emd", "w") as file:
        for index, detector in enumerate(["HAADF", "BF", "BF", "Ceta"]):
            text = json.dumps({"BinaryResult": {"Detector": detector},
                               "Optics": {"AccelerationVoltage": "3e5"}})
            file[f"Data/Image/0f{index}/Data"] = ramp[index][..., None]
            file[f"Data/Image/0f{index}/Metadata"] = np.frombuffer(text.encode() + bytes(9), "u1")[:, None]
        file["Presentation/Displays/ImageDisplay/ab"] = [
            json.dumps({"dataPath": "/Data/Image/0f3", "display": {"label": "DCFI%28Ceta%29"}})]
    assert "0f" not in fscope.refusal("a.emd")
    for index, name in enumerate(["HAADF", "BF", "BF.2", "DCFI(Ceta)", "/Data/Image/0f0/Data"]):
        fscope.check("a.emd", ramp[index % 4], "--dataset", name)
    facts = fscope.describe("a.emd", "BF")
    assert (facts["voltage (kV)"], facts["BinaryResult.Detector"]) == ("300", "BF")


def test_metadata(fscope, ramp):
    optics = {"Voltage": np.float64(2e5), "Cs(mm)": np.float32(1.4), "Name": "Tïtan\nKrios"}
    Path("a.dm4").write_bytes(dm_file([{**dm_image(ramp), "ImageTags": {"Microscope Info": optics}}], 4))
    fits.writeto("a.fits", ramp, fits.Header({"OBJECT": "M 13", "EXPTIME": 2.5}.items()))
    with mrcfile.new("a.mrc", ramp) as file:
        file.header.label[0] = b"tilt series"
        file.set_extended_header(np.frombuffer(struct.pack("<84xd8x", 3e5), "V1"))
        file.header.exttyp = b"FEI1"
    image = nibabel.Nifti1Image(ramp, np.eye(4))
    image.header["descrip"] = b"TE=30"
    nibabel.save(image, "a.nii")
    Path("a.nrrd").write_bytes(nrrd_file(ramp))
    save_dicom("a.dcm", dicom_image(ramp, uid.ImplicitVRLittleEndian, Modality="CT"))
    tifffile.imwrite("a.tif", ramp, imagej=True, metadata={"loop": True})
    tifffile.imwrite("a.ome.tif", ramp, metadata={"axes": "ZYX", "Name": "left"})
    with h5py.File("a.hspy", "w") as file:
        file["Experiments/a/data"] = ramp
        file.create_group("Experiments/a/metadata/Acquisition_instrument/TEM").attrs["beam_energy"] = 80.0
    for name, expected in {
            "a.dm4": {"voltage (kV)": "200", "Cs (mm)": "1.4", "Microscope Info.Name": "Tïtan Krios"},
            "a.fits": {"OBJECT": "M 13", "EXPTIME": "2.5"},
            "a.mrc": {"voltage (kV)": "300", "label 1": "tilt series"},
            "a.nii": {"descrip": "TE=30"}, "a.nrrd": {"note": "a: b"},
            "a.dcm": {"Modality (0008,0060)": "CT", "Rows (0028,0010)": "4"},
            "a.tif": {"loop": "true"}, "a.ome.tif": {"Image.Name": "left"},
            "a.hspy": {"voltage (kV)": "80",
                       "metadata.Acquisition_instrument.TEM.beam_energy": "80"}}.items():
        facts = fscope.describe(name)
        assert {key: facts.get(key) for key in expected} == expected, name


def test_surrogates_in_a_dm_text_do_not_pass_for_latin_letters(fscope, ramp):
    Path("a.dm4").write_bytes(dm_file([{**dm_image(ramp), "ImageTags": {"Note": "\u20ac \U0001f52c"}}], 4))
    assert fscope.describe("a.dm4")["Note"] == "\u20ac \ufffd\ufffd"


def test_metadata_are_bounded(fscope, ramp):
    Path("a.nrrd").write_bytes(nrrd_file(ramp, "long:=" + "x" * 9000, *(f"k{n}:=v" for n in range(9000))))
    facts = fscope.describe("a.nrrd")
    assert 5000 <= len(facts) < 5010 and len(facts["long"]) < 1010
