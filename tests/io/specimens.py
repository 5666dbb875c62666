"""Small files of every format: the seeds for fuzzing, and the files that are cut.

    specimens.py FOLDER     writes them, into one subfolder for each parser
"""
import gzip
import json
import sys
import zlib
from pathlib import Path

import h5py
import mrcfile
import nibabel
import numpy as np
import scipy.io
import soundfile
import tifffile
from astropy.io import fits
from PIL import Image
from pydicom import uid

from writers import (bmp_file, dicom_image, dm_file, dm_image, gwy_field, gwy_file, lsm_info, meta_file,
                     nrrd_file, save_dicom, ser_file, write_file, zarr3_files)

STACK = np.random.default_rng(1).integers(0, 4000, (3, 4, 6)).astype("u2")
PHOTO = Image.fromarray(np.random.default_rng(2).integers(0, 256, (16, 24, 3), "u1"))
SCALE = {"spacing": 0.5, "unit": "nm"}
RECORD = {"version": 1, "shape": [4, 6], "calibration": [SCALE] * 2, "spectrum": {
    "basis": "fft", "axes": [0, 1], "norm": "ortho", "part": "complex", "shifted": False, "half": True,
    "block": 0, "window": "hann", "real_source": True, "transform_shape": [4, 10], "original_shape": [4, 9],
    "original_calibration": [SCALE] * 2}}
AXIS = {**SCALE, "kind": "space", "step": [0.3, 0.4, 0], "offset": 2, "file_axis": 1, "squeezed": False}
PLACED = {"version": 1, "shape": [4, 6], "calibration": [SCALE] * 2, "placement": {
    "world": "patient", "unit": "nm", "value_unit": "K", "origin": [1, 2, 3],
    "axes": [{**AXIS, "step": [0, 0, 1], "file_axis": 2, "squeezed": True}, AXIS,
             {**AXIS, "step": [0.4, -0.3, 0], "file_axis": 0}]}}
MRC_FIELDS = {"n": [6, 4, 1], "nstart": [1, 2, 3], "map": [2, 1, 3], "m": [4, 6, 1], "cella": [20, 30, 5],
              "cellb": [90, 90, 120], "origin": [0, 0, 0], "ispg": [4]}
NIFTI_FIELDS = {"dim": [3, 6, 4, 1], "pixdim": [-1, 0.5, 0.5, 1], "qform_code": [1], "sform_code": [2],
                "quatern": [0, 0.6, 0.8], "qoffset": [1, 2, 3], "xyzt_units": [3]}
RECIPE = {
    "format": "fourierscope-recipe", "version": 1,
    "input": {"channel": "red", "dataset": "a", "spacing": [SCALE], "nan": "mean",
              "raw": {"shape": [4, 6], "dtype": "uint16", "offset": 3, "big_endian": True}},
    "steps": [
        {"type": "region", "ranges": [[0, 4], [1, 5]]}, {"type": "detrend", "trend": "plane"},
        {"type": "window", "window": "hann", "enabled": False}, {"type": "pad", "lengths": [8, 8]},
        {"type": "transform", "axes": [-2, -1], "norm": "ortho", "precision": "double"},
        {"type": "spot", "centre": [1.5, 2], "radius": 3, "soft": 1},
        {"type": "ring", "shortest": 4, "longest": 9, "unit": "px", "keep": True},
        {"type": "wedge", "angle": 30, "width": 10}, {"type": "lattice", "vectors": [[1, 2], [3, 1]]},
        {"type": "keep-largest", "share": 0.1}, {"type": "threshold", "level": 2},
        {"type": "average", "tile": 8}, {"type": "inverse", "half": True, "length": 9}],
    "output": {"part": "magnitude", "shift": True, "extension": ".tif"}}
FEI = "[Scan]\r\nPixelWidth=2e-009\r\nPixelHeight=3e-009\r\n[Image]\r\nResolutionX=6\r\n[IRBeam]\r\nHFW=1\r\n"
ZEISS = "0\r\n0\r\n0\r\n1.2e-008\r\nAP_WIDTH\r\nWidth = 12.30 um\r\n"
IMAGEJ = "ImageJ=1.5\nimages=24\nframes=2\nslices=3\nchannels=4\nunit=nm\nspacing=2\nfinterval=1\ntunit=ms\n"
TESCAN = b"\xff\xd8\0\1ImageStripSize=1\r\nHV=5e3\r\n"


def content(data):
    return lambda path: write_file(path, data)


def gzipped(write):
    def both(path):
        plain = path.with_suffix("")
        write(plain)
        path.write_bytes(gzip.compress(plain.read_bytes(), mtime=0))
        plain.unlink()
    return both


def folder(files):
    """As fuzz/parsers.cpp takes several files in one."""
    return content(b"".join(b"\0FILE" + name.encode() + b"\n" + data for name, data in files.items()))


def as_json(value):
    return json.dumps(value).encode()


OME = {"multiscales": [{"axes": [{"name": "c", "type": "channel"}, {"name": "y", "unit": "nanometer"}, "x"],
                        "datasets": [{"path": "0", "coordinateTransformations": [
                            {"scale": [1, 2, 3]}, {"translation": [0, 4, 5]}]}]}]}
ZARRAY = {"zarr_format": 2, "shape": [3, 4, 6], "chunks": [3, 4, 6], "dtype": ">f2", "order": "F",
          "fill_value": "NaN", "compressor": {"id": "zlib"}, "filters": None}


def npy(data):
    return lambda path: np.save(path, data)


def mrc(data):
    return lambda path: mrcfile.new(path, data).close()


def crystal(path):
    with mrcfile.new(path, STACK) as file:
        file.set_extended_header(np.array([b"X,Y,Z".ljust(80), b"-X,Y+1/2,-Z".ljust(80)]))
        file.voxel_size, file.nstart = 2, (1, -2, 3)
        file.header.cellb, file.header.ispg, file.header.mapc, file.header.maps = (90, 104, 90), 4, 3, 1


def placed_record(name, numbers):
    placement = {**PLACED["placement"], "header": {"format": name, "numbers": numbers, "lines": ["X,Y,Z"]}}
    return content(f"fourierscope={json.dumps({**PLACED, 'placement': placement})}")


def oblique_nifti(path):
    image = nibabel.Nifti1Image(STACK[:, :, None], None)
    image.set_qform(nibabel.affines.from_matvec([[0, 2, 0], [1.2, 0, 0.8], [1.6, 0, -0.6]], [5, 6, 7]), 1)
    image.set_sform(np.diag([2, -2, 3, 1]), 4)
    image.header.set_xyzt_units("mm", "msec")
    nibabel.save(image, path)


def nifti(kind, data):
    return lambda path: nibabel.save(kind(data, np.eye(4)), path)


def tiff(data, **options):
    return lambda path: tifffile.imwrite(path, data, **{"photometric": "minisblack", **options})


def picture(mode, **options):
    return lambda path: PHOTO.convert(mode).save(path, **options)


def dicom(syntax):
    return lambda path: save_dicom(path, dicom_image(STACK, syntax))


def hdf5(**options):
    def write(path):
        with h5py.File(path, "w") as file:
            file.create_dataset("a", data=STACK, **options)
    return write


def ome_description():
    xml = tifffile.OmeXml()
    xml.addimage("u2", (2, 3, 4, 5, 7), (24, 1, 1, 5, 7, 1), axes="TZCYX", PhysicalSizeX=0.1, TimeIncrement=2)
    return xml.tostring().replace("/></Pixels>", ' FirstZ="0"><UUID>a</UUID></TiffData></Pixels>')


# The parsers that the project wrote. A folder's name is that of its parser in fuzz/parsers.h.
OURS = {
    "npy/plain.npy": npy(STACK),
    "npy/fortran.npy": npy(np.asfortranarray(STACK.astype(">c8"))),
    "npy/half.npy": npy(STACK.astype("f2")),
    "npy/long.npy": npy(STACK[0].astype("g")),
    "mrc/bytes.mrc": mrc(STACK.astype("i1")),
    "mrc/half.mrc": mrc(STACK.astype(">f2")),
    "mrc/volumes.mrc": mrc(STACK.reshape(3, 2, 2, 6).astype("c8")),
    "mrc/packed.mrc.gz": gzipped(mrc(STACK)),
    "mrc/crystal.mrc": crystal,
    "dm3/stack.dm3": content(dm_file([dm_image(STACK, [(1, ""), (2, "µm"), (3, "1/nm")])])),
    "dm3/complex.dm4": content(dm_file([{**dm_image(STACK[0].astype("c8")), "ImageTags": {
        "Microscope Info": {"Voltage": np.float64(2e5), "Name": "Titan"}}}], 4)),
    "dm3/big.dm3": content(dm_file([dm_image(STACK.astype("i4"), code=23)], order=">")),
    "nrrd/raw.nrrd": content(nrrd_file(STACK, "spacings: 1 2 nan", 'units: "mm" "cm" ""', "byte skip: 0")),
    "nrrd/packed.nrrd": content(nrrd_file(
        STACK.astype(">f4"), "space directions: (1,0) (0,2) none", 'space units: "um" "um"', "line skip: 0",
        "kinds: domain domain RGB-color", encoding="gzip")),
    "nrrd/placed.nrrd": content(nrrd_file(
        STACK, "space: LPS", "space directions: (0,1,0) (2,0,0) (0,1,3)", "space origin: (1,2,3)",
        'space units: "mm" "cm" "mm"', 'sample units: "HU"')),
    "nrrd/words.nrrd": content(nrrd_file(STACK.reshape(-1, 2), "kinds: complex list", encoding="ascii")),
    "nrrd/detached.nhdr": content(nrrd_file(
        STACK[0, 0], "byte skip: -1", "data file: input.nrrd", "#data file: s%03d.raw 1 3 1 LIST",
        attached=False)),
    "txt/plain.txt": content("# a comment\n1 2.5D3\n-3 nan\n"),
    "txt/sheet.csv": content('\ufeffTitle\r\n\r\n;a;b\r\nx;1,5;"2,25"\r\ny;3;4\r\n'),
    "txt/complex.tsv": content("1.000000+i*-2.000000\t(1+2j)\n3i\t(4,5)\n"),
    "txt/wide.csv": content("a,b\n1,2\n3,4\n".encode("utf-16")),
    "tif/pages.tif": tiff(STACK, byteorder=">", rowsperstrip=3),
    "tif/tiles.tif": tiff(STACK, tile=(16, 16), compression="zlib", predictor=True, bigtiff=True),
    "tif/planes.tif": tiff(STACK, photometric="rgb", planarconfig="separate"),
    "tif/imagej.tif": tiff(STACK, imagej=True, truncate=True, resolution=(4, 2), metadata={"unit": "nm"}),
    "tif/ome.tif": tiff(STACK, ome=True, metadata={"axes": "ZYX", "PhysicalSizeX": 0.1}),
    "tif/spectrum.tif": tiff(STACK[0].astype("c8"), metadata=None,
                             description=f"ImageJ=1.11a\nfourierscope={json.dumps(RECORD)}\n"),
    "tif/microscope.tif": tiff(STACK[0].astype("f2"), extratags=[
        (34682, "s", 0, FEI), (34118, "s", 0, ZEISS), (65003, "s", 0, "nm"), (65009, "d", 1, 0.25),
        (50431, "B", len(TESCAN), TESCAN)]),
    "tif/confocal.lsm": tiff(STACK, extratags=[(34412, "B", 120, lsm_info(1, 3, [1e-7] * 3, 2), True)]),
    "tif/palette.tif": picture("P", compression="tiff_lzw"),
    "tif/bits.tif": picture("1", compression="group4"),
    "tif/cmyk.tif": picture("CMYK", compression="packbits"),
    "tif/jpeg.tif": picture("YCbCr", compression="jpeg"),
    "description/imagej": content(IMAGEJ + "order=tzc\n"),
    "description/record": content(f"fourierscope={json.dumps(RECORD)}"),
    "description/mrc": placed_record("MRC", MRC_FIELDS),
    "description/nifti": placed_record("NIfTI", NIFTI_FIELDS),
    "description/ome": content(ome_description()),
    "description/tifffile": content('{"shape": [2, 3, 4, 6], "axes": "TCYX"}'),
    "description/fei": content(FEI),
    "description/zeiss": content(ZEISS),
    "nii/one.nii": nifti(nibabel.Nifti1Image, STACK),
    "nii/two.nii": nifti(nibabel.Nifti2Image, STACK.reshape(3, 2, 2, 6).astype("c8")),
    "nii/oblique.nii": oblique_nifti,
    "nii/packed.nii.gz": nifti(nibabel.Nifti1Image, STACK),
    "pgm/wide.pgm": content(b"P5\n# a comment\n6 4\n65535\n" + STACK[0].tobytes()),
    "pgm/plain.ppm": content("P3 2 1 99\n1 2 3 4 5 6\n"),
    "pgm/bits.pbm": picture("1"),
    "unpacking/runs.bmp": content(
        bmp_file(3, 2, 8, 1, bytes(range(16)), bytes.fromhex("030100000003010203000001"))),
    "unpacking/fields.bmp": content(bmp_file(6, 4, 16, 0, b"", STACK[0].tobytes())),
    "unpacking/words.lzf": content(b"\2abc\x20\2\xe0\x09\0"),
    "mha/plain.mha": content(meta_file(STACK, "MET_USHORT", "ElementSpacing = 1 2 3", "Offset = 4 5 6",
                                       "TransformMatrix = 0 1 0 1 0 0 0 0 1")),
    "mha/packed.mha": content(meta_file(STACK[0], "MET_UCHAR", "CompressedData = True",
                                        "ElementNumberOfChannels = 2",
                                        body=zlib.compress(STACK[0].tobytes()))),
    "ser/images.ser": content(ser_file(STACK, [2e-9, 3e-9])),
    "ser/scan.ser": content(ser_file(STACK[0], [0.5], [(2, 1e-9, "meters")] * 2, wide=True)),
    "gwy/image.gwy": content(gwy_file({"/0/data/title": "Height", "/0/data/visible": True, "/log": ["a", "b"],
                                       "/0/meta": ("GwyContainer", {"Tip": "new"}),
                                       "/0/data": gwy_field(STACK[0], 1e-6, 2e-6)})),
    "txt/signal.txt": content("# Channel: a\n# Width: 2 um\n# Height: 3 nm\nx (nm),y\n0,1\n1,5\n2,3\n"),
    "files/pair.bart": folder({"input": b"# Dimensions\n6 4 1 3\n# Command\nfft\n",
                               "input.cfl": STACK.astype("c8").tobytes()}),
    "files/list.meta": folder({"input": meta_file(STACK[:2], "MET_SHORT", "HeaderSize = -1", body=b"a\nb\n",
                                                  where="LIST"), "a": STACK[0].tobytes(),
                               "b": STACK.tobytes()}),
    "files/image.ome": folder({".zgroup": as_json({"zarr_format": 2}), ".zattrs": as_json(OME),
                               "0/.zarray": as_json(ZARRAY), "0/0.0.0": zlib.compress(STACK.tobytes())}),
    "files/chunks.zarr3": folder(zarr3_files(STACK, [2, 3, 6], ["transpose", "big", "crc32c", "blosc"])),
    "files/shards.zarr3": folder(zarr3_files(STACK, [1, 4, 3], ["bytes", "zstd"], [2, 4, 6])),
    "recipe/all.json": content(json.dumps(RECIPE)),
    "recipe/least.json": content('{"format": "fourierscope-recipe", "version": 1, "steps": []}'),
}

# The formats that a library parses, in a process of its own.
THEIRS = {
    "png/colour.png": picture("RGB"),
    "jpg/baseline.jpg": picture("RGB"),
    "jpg/progressive.jpg": picture("L", progressive=True),
    "bmp/colour.bmp": picture("RGB"),
    "jp2/grey.jp2": picture("L"),
    "webp/colour.webp": picture("RGB"),
    "dcm/explicit.dcm": dicom(uid.ExplicitVRLittleEndian),
    "dcm/implicit.dcm": dicom(uid.ImplicitVRLittleEndian),
    "dcm/deflated.dcm": dicom(uid.DeflatedExplicitVRLittleEndian),
    "dcm/runs.dcm": dicom(uid.RLELossless),
    "fits/plain.fits": lambda path: fits.writeto(path, STACK),
    "fits/tiles.fits": lambda path: fits.CompImageHDU(STACK.astype("i2")).writeto(path),
    "fits/packed.fits.gz": gzipped(lambda path: fits.writeto(path, STACK)),
    "npz/plain.npz": lambda path: np.savez(path, STACK),
    "npz/packed.npz": lambda path: np.savez_compressed(path, STACK),
    "wav/plain.wav": lambda path: soundfile.write(path, STACK.ravel().astype("i2"), 8000),
    "flac/packed.flac": lambda path: soundfile.write(path, STACK.ravel().astype("i2"), 8000),
    "h5/plain.h5": hdf5(),
    "h5/chunks.h5": hdf5(chunks=(1, 4, 6), compression="gzip"),
    "mat/plain.mat": lambda path: scipy.io.savemat(path, {"a": STACK * 1j}),
    "mat/packed.mat": lambda path: scipy.io.savemat(path, {"a": STACK}, do_compression=True),
}


def write_specimen(name, folder):
    path = Path(folder) / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    {**OURS, **THEIRS}[name](path)
    return path


if __name__ == "__main__":
    for specimen in OURS:
        write_specimen(specimen, sys.argv[1])
