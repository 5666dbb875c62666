"""Where the data lie: through each command that keeps the grid, through a region, and between formats."""
import itertools
import json
from pathlib import Path

import mrcfile
import nibabel
import numpy as np
import pytest
from astropy.io import fits
from astropy.wcs import WCS
from astropy.wcs.utils import proj_plane_pixel_scales
from nibabel.affines import from_matvec
from scipy.spatial.transform import Rotation

from writers import nrrd_file

pytestmark = pytest.mark.filterwarnings("ignore::astropy.wcs.FITSFixedWarning")
TURN = Rotation.from_rotvec([0.3, -0.5, 0.2]).as_matrix()
OBLIQUE = from_matvec(TURN * [-0.7, 1.1, 3], [-30, 52.5, -10])
ROUTES = ["convert", "filter", "spectrum.h5", "spectrum.tif", "copy.h5"]
REGION = ["--roi", "1:6,2:8,3:10"]
CORNER = from_matvec(np.eye(3), [3, 2, 1])
MRC_FIELDS = "mapc mapr maps nxstart nystart nzstart mx my mz cella cellb origin ispg".split()


def send(fscope, route, source, target, *options):
    if route == "convert":
        fscope.run("convert", source, *options, "-o", target)
    elif route == "filter":
        fscope.run("filter", source, *options, "--low-pass", "3px", "--pad", "fast", "-o", target)
    elif route == "copy.h5":
        fscope.run("convert", source, *options, "-o", route)
        fscope.run("convert", route, "-o", target)
    else:
        fscope.run("fft", source, *options, "--half", "-o", route)
        fscope.run("fft", route, "--inverse", "-o", target)
    return target


def save_nifti(data, sform=OBLIQUE, qform=None, name="a.nii", kind=nibabel.Nifti1Image):
    image = kind(data.T, sform if sform is not None else qform)
    image.set_qform(qform, 0 if qform is None else 1)
    image.set_sform(sform, 0 if sform is None else 4)
    image.header.set_xyzt_units("mm", "msec")
    nibabel.save(image, name)
    return nibabel.load(name)


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("forms", ["s", "q", "sq", ""])
def test_nifti_keeps_both_transforms(fscope, noise, route, forms):
    other = from_matvec(TURN.T * [0.7, 1.1, 3], [1, 2, 3])
    before = save_nifti(noise((7, 9, 11), "f4"), OBLIQUE if "s" in forms else None,
                        other if "q" in forms else None).header
    after = nibabel.load(send(fscope, route, "a.nii", "b.nii")).header
    assert "Lost" not in fscope.notices
    for key in "dim sform_code qform_code xyzt_units".split() + ["quatern_b", "qoffset_x"] * ("q" in forms):
        assert np.array_equal(after[key], before[key]), key
    assert np.array_equal(after.get_best_affine(), before.get_best_affine())
    part = nibabel.load(send(fscope, route, "a.nii", "c.nii", *REGION)).header
    for form in forms:
        getter = f"get_{form}form"
        np.testing.assert_allclose(getattr(part, getter)(), getattr(before, getter)() @ CORNER, atol=1e-5)


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("shape", [(5, 1, 9, 11), (5, 7, 1, 11), (1, 9, 11), (9, 11), (3, 1, 7, 9, 11)])
def test_nifti_keeps_its_axes_of_one(fscope, noise, route, shape):
    before = save_nifti(noise(shape, "f4"), kind=nibabel.Nifti2Image)
    after = nibabel.load(send(fscope, route, "a.nii", "b.nii"))
    assert after.shape == before.shape and after.header.get_zooms() == before.header.get_zooms()
    assert after.header.get_xyzt_units() == ("mm", "msec")
    assert np.array_equal(after.affine, before.affine)


def test_a_new_spacing_keeps_the_directions(fscope, noise):
    save_nifti(noise((7, 9, 11), "f4"), qform=OBLIQUE)
    header = nibabel.load(send(fscope, "convert", "a.nii", "b.nii", "--spacing", "4,5,6mm", *REGION)).header
    for form in header.get_sform(), header.get_qform():
        np.testing.assert_allclose(form, from_matvec(TURN * [-6, 5, 4], OBLIQUE[:3, 3]) @ CORNER, atol=1e-5)


def test_frames_moved_first_stay_in_their_place(fscope, noise):
    before = save_nifti(noise((7, 9, 11), "f4"), qform=OBLIQUE)
    after = nibabel.load(send(fscope, "convert", "a.nii", "b.nii", "--frames", "x"))
    assert np.array_equal(after.get_fdata(), before.get_fdata().transpose(1, 2, 0))
    for form in after.header.get_sform(), after.header.get_qform():
        np.testing.assert_allclose(form, OBLIQUE[:, [1, 2, 0, 3]], atol=1e-5)
    assert "which axis holds frames" in fscope.notices


def save_mrc(data, name="a.mrc", size=(1.5, 2, 2.5), **fields):
    with mrcfile.new(name, np.ascontiguousarray(data), overwrite=True) as file:
        file.voxel_size = size
        for key, value in fields.items():
            file.header[key] = value
    return name


def mrc_affine(path):
    """From column, row and section to Å. The cell's edges follow from its metric tensor."""
    with mrcfile.open(path) as file:
        header = file.header
    alpha, beta, gamma = np.cos(np.radians(header.cellb.tolist()))
    edges = np.linalg.cholesky([[1, gamma, beta], [gamma, 1, alpha], [beta, alpha, 1]]).T
    steps = edges * header.cella.tolist() / [header.mx, header.my, header.mz]
    steps = steps[:, [header.mapc - 1, header.mapr - 1, header.maps - 1]]
    start = steps @ [header.nxstart, header.nystart, header.nzstart]
    return from_matvec(steps, header.origin.tolist() if any(header.origin.tolist()) else start)


CRYSTAL = dict(mapc=3, mapr=1, maps=2, nxstart=4, nystart=-21, mx=40, my=12, mz=72,
               cellb=(81, 94.3, 120), ispg=4)
MAPS = [CRYSTAL, dict(origin=(10.5, -3, 7)), dict(ispg=0), {}]


@pytest.mark.parametrize("route", ROUTES)
@pytest.mark.parametrize("fields", MAPS)
def test_mrc_keeps_its_cell(fscope, noise, route, fields):
    save_mrc(noise((7, 9, 11), "f4"), **fields)
    with mrcfile.open("a.mrc") as before, mrcfile.open(send(fscope, route, "a.mrc", "b.mrc")) as after:
        assert [after.header[key] for key in MRC_FIELDS] == [before.header[key] for key in MRC_FIELDS]
    assert "Lost" not in fscope.notices and mrcfile.validate("b.mrc")
    np.testing.assert_allclose(mrc_affine(send(fscope, route, "a.mrc", "c.mrc", *REGION)),
                               mrc_affine("a.mrc") @ CORNER, atol=1e-5)


def test_a_crystal_keeps_its_symmetry(fscope, noise):
    operators = np.array([b"X,Y,Z".ljust(80), b"-X,Y+1/2,-Z".ljust(80)])
    with mrcfile.open(save_mrc(noise((7, 9, 11), "f4"), **CRYSTAL), "r+") as file:
        file.set_extended_header(operators)
    with mrcfile.open(send(fscope, "filter", "a.mrc", "b.mrc", *REGION)) as file:
        assert file.extended_header.tobytes() == operators.tobytes() and file.header.mz == 72
    send(fscope, "convert", "a.mrc", "b.nii")
    assert "space group" in fscope.notices


def test_imod_counts_its_origin_the_other_way(fscope, noise):
    whole = bytearray(Path(save_mrc(noise((7, 9, 11), "f4"), origin=(10, 20, 30))).read_bytes())
    whole[152:156] = b"IMOD"
    Path("a.mrc").write_bytes(whole)
    with mrcfile.open(send(fscope, "convert", "a.mrc", "b.mrc", *REGION)) as file:
        assert file.header.origin.tolist() == (10 - 4.5, 20 - 4, 30 - 2.5)
    assert Path("b.mrc").read_bytes()[152:156] == b"IMOD"


def test_mrc_without_intervals(fscope, noise):
    save_mrc(noise((7, 9, 11), "f4"), mx=0, my=0, mz=0, mapc=2, mapr=1, cella=(18, 33, 28))
    fscope.check_scales("a.mrc", [4, 2, 3], ["A"] * 3)


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
def test_one_map_in_every_axis_order(fscope, noise, order):
    data = noise((12, 14, 16), "f4")
    columns, rows, sections = (3 - axis for axis in order[::-1])
    save_mrc(data)
    save_mrc(data.transpose(order), "b.mrc", mapc=columns, mapr=rows, maps=sections, mx=16, my=14, mz=12,
             cella=(24, 28, 30))
    curve = json.loads(fscope.run("fsc", "a.mrc", "b.mrc", "--json"))["correlation"]
    assert min(curve[1:5]) > 0.999


def test_one_head_stored_left_to_right_and_right_to_left(fscope, noise):
    image = save_nifti(noise((12, 14, 16), "f4"))
    nibabel.save(image.as_reoriented([[2, -1], [0, 1], [1, -1]]), "b.nii")
    assert min(json.loads(fscope.run("fsc", "a.nii", "b.nii", "--json"))["correlation"][1:4]) > 0.999


@pytest.mark.parametrize("fields", MAPS)
def test_from_mrc_to_nifti_and_back(fscope, noise, fields):
    save_mrc(noise((7, 9, 11), "f4"), **fields)
    image = nibabel.load(send(fscope, "convert", "a.mrc", "b.nii"))
    assert image.header.get_xyzt_units()[0] == "micron"
    np.testing.assert_allclose(image.affine[:3] * 1e4, mrc_affine("a.mrc")[:3], atol=1e-5)
    np.testing.assert_allclose(mrc_affine(send(fscope, "convert", "b.nii", "c.mrc")), mrc_affine("a.mrc"),
                               atol=1e-4)
    assert fscope.notices == ""


def test_from_nifti_to_fits_and_back(fscope, noise):
    save_nifti(noise((7, 9, 11), "f4"))
    world = WCS(fits.getheader(send(fscope, "convert", "a.nii", "b.fits", *REGION)))
    np.testing.assert_allclose(world.all_pix2world([[1, 2, 3]], 0)[0], (OBLIQUE @ [4, 4, 4, 1])[:3],
                               atol=1e-5)
    np.testing.assert_allclose(nibabel.load(send(fscope, "convert", "b.fits", "c.nii")).affine,
                               OBLIQUE @ CORNER, atol=1e-5)


@pytest.mark.parametrize("name, words", [
    ("b.mrc", "mirror image"), ("b.npy", "origin and orientation"), ("b.mat", "origin"), ("b.h5", "")])
def test_what_is_lost_is_said_once(fscope, noise, name, words):
    save_nifti(noise((7, 9, 11), "f4"))
    send(fscope, "convert", "a.nii", name)
    assert words in fscope.notices and len(fscope.notices.splitlines()) == bool(words)


def test_data_that_lie_nowhere_lose_nothing(fscope, noise):
    send(fscope, "convert", save_mrc(noise((7, 9, 11), "f4")), "b.npy", *REGION)
    assert fscope.notices == ""


@pytest.mark.parametrize("space, signs", [("left-posterior-superior", [-1, -1, 1]), ("RAS", [1, 1, 1]),
                                          ("LAS", [-1, 1, 1])])
def test_from_nrrd_to_nifti(fscope, noise, space, signs):
    data = noise((7, 9, 11, 2), "f4")
    *steps, origin = ("({},{},{})".format(*(column * signs)) for column in OBLIQUE[:3].T)
    Path("a.nrrd").write_bytes(nrrd_file(
        data, f"space: {space}", "space directions: none " + " ".join(steps), f"space origin: {origin}",
        "kinds: list domain domain domain", 'space units: "mm" "mm" "mm"'))
    image = nibabel.load(send(fscope, "convert", "a.nrrd", "b.nii"))
    assert np.array_equal(image.get_fdata(), data.transpose(2, 1, 0, 3))
    for form in image.header.get_sform(), image.header.get_qform():
        np.testing.assert_allclose(form, OBLIQUE, atol=1e-5)


def test_a_folder_keeps_a_place_that_its_files_share(fscope, noise):
    Path("run").mkdir()
    for index in range(3):
        save_nifti(noise((7, 9, 11), "f4"), name=f"run/{index}.nii")
    image = nibabel.load(send(fscope, "convert", "run", "b.nii"))
    assert image.shape == (11, 9, 7, 3)
    np.testing.assert_allclose(image.affine, OBLIQUE, atol=1e-5)
    save_nifti(noise((7, 9, 11), "f4"), OBLIQUE @ CORNER, name="run/3.nii")
    assert nibabel.load(send(fscope, "convert", "run", "b.nii")).header["sform_code"] == 0
    assert "different places" in fscope.notices


SKY = dict(CTYPE1="RA---TAN", CTYPE2="DEC--TAN", CRVAL1=83.6, CRVAL2=22.0, CRPIX1=4.5, CRPIX2=-16)
SKIES = [
    dict(SKY, CDELT1=-1e-4, CDELT2=2e-4),
    dict(SKY, CDELT1=-1e-4, CDELT2=2e-4, CROTA2=31),
    dict(SKY, CD1_1=-3e-4, CD1_2=8e-4, CD2_1=4e-4, CD2_2=6e-4),
    dict(SKY, CDELT1=-2e-4, CDELT2=1e-4, PC1_1=0.6, PC1_2=-0.4, PC2_1=1.6, PC2_2=0.6),
    dict(SKY, CD1_2=1e-4, CD2_1=3e-4, CTYPE1="RA---TAN-SIP", CTYPE2="DEC--TAN-SIP", A_ORDER=2, B_ORDER=2,
         A_2_0=1e-3, B_1_1=-2e-3),
    dict(CTYPE1="GLON-CAR", CTYPE2="GLAT-CAR", CDELT1=-0.1, CDELT2=0.1)]


def save_fits(data, cards, unit=fits.PrimaryHDU):
    made = unit(data)
    made.header.update(cards)
    made.writeto("a.fits", overwrite=True, checksum=True)
    return WCS(made.header)


@pytest.mark.parametrize("route", ["filter", "spectrum.tif"])
@pytest.mark.parametrize("cards", SKIES)
def test_fits_keeps_its_sky(fscope, noise, route, cards):
    before = save_fits(noise((9, 11), "u2"), dict(cards, BUNIT="Jy/beam", BMAJ=0.01, OBJECT="Tycho's"))
    fscope.check_scales("a.fits", list(proj_plane_pixel_scales(before)[::-1]), ["deg"] * 2)
    header = fits.getheader(send(fscope, route, "a.fits", "b.fits", "--roi", "2:8,3:10"))
    np.testing.assert_allclose(WCS(header).all_pix2world([[1, 4]], 0), before.all_pix2world([[4, 6]], 0),
                               atol=1e-11, rtol=0)
    assert [header.get(key) for key in ("BUNIT", "BMAJ", "OBJECT", "BZERO", "CHECKSUM")] == [
        "Jy/beam", 0.01, "Tycho's", None, None]


@pytest.mark.parametrize("unit", [fits.PrimaryHDU, fits.CompImageHDU])
def test_a_radio_cube_keeps_its_four_axes(fscope, noise, unit):
    data = noise((1, 7, 9, 11) if unit is fits.PrimaryHDU else (7, 9, 11), "i2")
    before = save_fits(data, dict(SKIES[0], CTYPE3="FREQ", CUNIT3="Hz", CRVAL3=1.4e9, CDELT3=1e5, CRPIX3=1,
                                  CTYPE4="STOKES", CRVAL4=1, CRPIX4=1, CDELT4=1), unit)
    with fits.open(send(fscope, "convert", "a.fits", "b.fits", *REGION)) as file:
        file.verify("exception")
        assert np.array_equal(file[0].data, data[..., 1:6, 2:8, 3:10])
        np.testing.assert_allclose(WCS(file[0].header).all_pix2world([[0, 0, 0, 0]], 0),
                                   before.all_pix2world([[3, 2, 1, 0]], 0), rtol=1e-13)


def test_a_long_fits_header_passes_through_hdf5(fscope, noise):
    save_fits(noise((9, 11), "f4"), {**{f"K{index}": "x" * 60 for index in range(2100)}, **SKIES[0]})
    header = fits.getheader(send(fscope, "copy.h5", "a.fits", "b.fits"))
    assert header["K1999"] == "x" * 60 and header["CRVAL1"] == 83.6
    assert "cards after the first 2000" in fscope.notices


def test_the_sky_is_not_lost_in_silence(fscope, noise):
    save_fits(noise((9, 11), "f4"), dict(SKIES[2], BUNIT="K"))
    assert "CD1_1" not in fits.getheader(send(fscope, "convert", "a.fits", "b.fits", "--spacing", "2arcsec"))
    assert "WCS" in fscope.notices
    fscope.check_scales("b.fits", [2, 2], ["arcsec"] * 2)
    send(fscope, "convert", "a.fits", "b.nii")
    assert "WCS" in fscope.notices and "(K)" in fscope.notices


@pytest.mark.parametrize("unit, factor, ours", [
    ("Mm", 1e6, "m"), ("mm", 1, "mm"), ("arcsec", 1, "arcsec"), ("mas", 1e-3, "arcsec"),
    ("rad", 180 / np.pi, "deg"), ("nm-1", 1, "1/nm")])
def test_fits_units(fscope, noise, unit, factor, ours):
    cards = dict(CUNIT1=unit, CUNIT2=unit, CD1_1=0.06, CD1_2=-0.16, CD2_1=0.08, CD2_2=0.12)
    fits.writeto("a.fits", noise((9, 11), "f4"), fits.Header(cards.items()))
    fscope.check_scales("a.fits", [0.2 * factor, 0.1 * factor], [ours] * 2)


def test_a_folder_of_micrographs_is_a_stack_of_images(fscope, noise):
    Path("f").mkdir()
    data = noise((3, 9, 11), "f4")
    for index, picture in enumerate(data):
        save_mrc(picture, f"f/{index}.mrc", size=1.5)
    with mrcfile.open(send(fscope, "convert", "f", "b.mrc")) as file:
        assert file.is_image_stack() and np.array_equal(file.data, data) and file.voxel_size.x == 1.5
    with mrcfile.open(send(fscope, "convert", "f", "b.mrc", "--spacing", "4,1.5,1.5A")) as file:
        assert file.is_volume() and file.voxel_size.tolist() == (1.5, 1.5, 4)


def test_a_folder_of_exposures_keeps_their_sky(fscope, noise):
    Path("f").mkdir()
    for index in range(3):
        before = save_fits(noise((9, 11), "f4"), dict(SKIES[2], EXPTIME=index))
        Path("a.fits").rename(f"f/{index}.fits")
    after = WCS(fits.getheader(send(fscope, "convert", "f", "b.fits"))).celestial
    assert np.array_equal(after.all_pix2world([[1, 2]], 0), before.all_pix2world([[1, 2]], 0))
