"""Writers for the formats that no test dependency writes in one call."""
import gzip
import functools
import json
import struct
from pathlib import Path

import numcodecs
import numpy as np
import pydicom
from pydicom import uid

TYPES = "u1 i1 u2 i2 u4 i4 u8 i8 f4 f8 c8 c16".split()
DM_TAG_TYPES = {"i2": 2, "i4": 3, "u2": 4, "u4": 5, "f4": 6, "f8": 7, "i1": 9, "u1": 10, "i8": 11, "u8": 12}
DM_IMAGE_TYPES = {"i2": 1, "f4": 2, "c8": 3, "u1": 6, "i4": 7, "i1": 9, "u2": 10, "u4": 11, "f8": 12,
                  "c16": 13, "i8": 39, "u8": 40}
NRRD_TYPES = {"u1": "uchar", "i1": "signed char", "u2": "unsigned short", "i2": "int16_t", "u4": "uint",
              "i4": "int", "u8": "ulonglong", "i8": "long long int", "f4": "float", "f8": "double"}


def dm_image(data, scales=(), name="image", code=None):
    """`scales` are (spacing, unit) in C order."""
    return {"Name": name, "ImageData": {
        "Calibrations": {"Dimension": [{"Scale": np.float32(step), "Units": unit}
                                       for step, unit in reversed(scales)]},
        "Data": data.ravel(), "DataType": np.uint32(code or DM_IMAGE_TYPES[data.dtype.str[1:]]),
        "Dimensions": [np.uint32(length) for length in reversed(data.shape)]}}


def dm_file(images, version=3, order="<"):
    """A DigitalMicrograph file with a thumbnail before the images, as the program writes it."""
    def counts(*values):
        return struct.pack(f">{len(values)}{'I' if version == 3 else 'Q'}", *values)

    def value(data):
        if isinstance(data, str):
            data = np.frombuffer(data.encode("utf-16-le"), "<u2")
        codes = [DM_TAG_TYPES[data.real.dtype.str[1:]]]
        if data.dtype.kind == "c":
            codes = [15, 0, 2, 0, *codes, 0, *codes]
        if data.ndim:
            codes = [20, *codes, data.size]
        stored = np.asarray(data).astype(data.dtype.newbyteorder(order))
        return b"%%%%" + counts(len(codes), *codes) + stored.tobytes()

    def group(tags):
        content = b"\0\0" + counts(len(tags))
        for name, tag in tags.items() if isinstance(tags, dict) else (("", tag) for tag in tags):
            is_group = isinstance(tag, (dict, list))
            body = group(tag) if is_group else value(tag)
            content += struct.pack(">BH", 20 if is_group else 21, len(name)) + name.encode()
            content += (counts(len(body)) if version == 4 else b"") + body
        return content

    thumbnail = dm_image(np.zeros((2, 2), "i4"), code=23)
    root = group({"ImageList": [thumbnail, *images], "Thumbnails": [{"ImageIndex": np.uint32(0)}]})
    return struct.pack(">I", version) + counts(len(root)) + struct.pack(">I", order == "<") + root + bytes(8)


def nrrd_file(data, *fields, encoding="raw", attached=True):
    header = ["NRRD0005", "# a comment", f"type: {NRRD_TYPES[data.dtype.str[1:]]}", f"dimension: {data.ndim}",
              "sizes: " + " ".join(map(str, data.shape[::-1])), f"encoding: {encoding}", "note:=a: b",
              "endian: " + ("big" if data.dtype.byteorder == ">" else "little"), *fields, ""]
    body = {"raw": data.tobytes(), "gzip": gzip.compress(data.tobytes(), mtime=0),
            "ascii": " ".join(map(str, data.ravel())).encode() + b"\n"}.get(encoding, b"")
    return "\n".join(header).encode() + (b"\n" + body if attached else b"")


def bmp_file(width, height, bits, compression, table, pixels):
    """`table` is the palette, or the masks of red, green and blue."""
    start = 54 + len(table)
    return b"BM" + struct.pack("<I4xIIiiHHI20x", start + len(pixels), start, 40, width, height, 1, bits,
                               compression) + table + pixels


def lsm_info(frames, slices, sizes, interval):
    """The start of the tag that Zeiss confocal microscopes write. `sizes` are x, y and z in metres."""
    return struct.pack("<Ii5i12x3d48xd", 0x0400494C, 120, 6, 4, slices, 1, frames, *sizes, interval)


def dicom_item(**values):
    result = pydicom.Dataset()
    result.update(values)
    return result


def dicom_image(data, syntax=uid.ExplicitVRLittleEndian, **values):
    colour = values.get("SamplesPerPixel") == 3
    shape = data.shape[:-1] if colour else data.shape
    kind = uid.EnhancedCTImageStorage if len(shape) == 3 else uid.CTImageStorage
    bits = 8 * data.itemsize
    file = dicom_item(
        SOPClassUID=uid.SecondaryCaptureImageStorage if colour else kind, SOPInstanceUID="1.2.3.4",
        SeriesInstanceUID="1.2.3", SeriesNumber=1, Rows=shape[-2], Columns=shape[-1], SamplesPerPixel=1,
        PhotometricInterpretation="MONOCHROME2", BitsAllocated=bits, BitsStored=bits, HighBit=bits - 1,
        PixelRepresentation=int(data.dtype.kind == "i"))
    if len(shape) == 3:
        file.NumberOfFrames = shape[0]
    file.file_meta = pydicom.dataset.FileMetaDataset()
    file.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian if syntax == uid.RLELossless else syntax
    file.is_little_endian = syntax != uid.ExplicitVRBigEndian
    file.is_implicit_VR = syntax == uid.ImplicitVRLittleEndian
    file.PixelData = (data if file.is_little_endian else data.byteswap()).tobytes()
    file.update(values)
    if syntax == uid.RLELossless:
        file.compress(syntax, data, encoding_plugin="pydicom")
    return file


def save_dicom(name, file):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    file.save_as(name, write_like_original=False)
    return name


def mark_as_matlab_73(name):
    """Of an HDF5 file with a user block of 512 bytes."""
    with open(name, "r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")


SER_TYPES = ["u1", "u2", "u4", "i1", "i2", "i4", "f4", "f8", "c8", "c16"]


def ser_file(elements, steps, scan=None, wide=False, total=None, rows_first=True):
    """Images or spectra. `scan` lists (length, step, unit) for each axis of the series, x first."""
    total = total or len(elements)
    scan = scan or [(total, 1, "")]
    word = "q" if wide else "i"
    axes = b"".join(struct.pack("<iddii", length, 0, step, 0, 1) + b"n" + struct.pack("<i", len(unit))
                    + unit.encode() for length, step, unit in scan)
    table_at = 26 + struct.calcsize(word) + len(axes)
    body, offsets, tags = b"", [], []
    start = table_at + 2 * total * struct.calcsize(word)
    for index, element in enumerate(elements):
        offsets.append(start + len(body))
        body += b"".join(struct.pack("<ddi", 0, step, 0) for step in steps[::-1])
        body += struct.pack(f"<h{element.ndim}i", SER_TYPES.index(element.dtype.str[1:]) + 1,
                            *element.shape[::-1])
        body += (element[::-1] if element.ndim == 2 else element).tobytes()
        tags.append(start + len(body))
        body += struct.pack("<hhidd", 0x4142, 0, 0, *((index, 0) if rows_first else (0, index)))
    unused = [0] * (total - len(elements))
    return (struct.pack(f"<3h4i{word}i", 0x4949, 0x197, 0x220 if wide else 0x210, 0x411E + 2 * len(steps),
                        0x4142, total, len(elements), table_at, len(scan)) + axes
            + struct.pack(f"<{2 * total}{word}", *offsets, *unused, *tags, *unused) + body)


def gwy_object(kind, items):
    """A pair among the values is an object."""
    def component(value):
        if isinstance(value, tuple):
            return b"o" + gwy_object(*value)
        if isinstance(value, np.ndarray):
            return b"D" + struct.pack("<I", value.size) + value.astype("<f8").tobytes()
        if isinstance(value, list):
            return b"S" + struct.pack("<I", len(value)) + b"".join(text.encode() + b"\0" for text in value)
        if isinstance(value, str):
            return b"s" + value.encode() + b"\0"
        code = {bool: "b", int: "i", float: "d"}[type(value)]
        return code.encode() + struct.pack("<" + code, value)
    body = b"".join(name.encode() + b"\0" + component(value) for name, value in items.items())
    return kind.encode() + b"\0" + struct.pack("<I", len(body)) + body


def gwy_field(data, width, height, unit="m"):
    return ("GwyDataField", {"xres": data.shape[1], "yres": data.shape[0], "xreal": width, "yreal": height,
                             "si_unit_xy": ("GwySIUnit", {"unitstr": unit}),
                             "si_unit_z": ("GwySIUnit", {"unitstr": "V"}), "data": data})


def gwy_file(items):
    return b"GWYP" + gwy_object("GwyContainer", items)


def meta_file(data, element, *lines, body=None, where="LOCAL"):
    sizes = " ".join(map(str, data.shape[::-1]))
    header = ["ObjectType = Image", f"NDims = {data.ndim}", f"DimSize = {sizes}", f"ElementType = {element}",
              *lines, f"ElementDataFile = {where}", ""]
    return "\n".join(header).encode() + (data.tobytes() if body is None else body)


def with_crc32c(data):
    total = 0xFFFFFFFF
    for byte in data:
        total ^= byte
        for _ in range(8):
            total = total >> 1 ^ (0x82F63B78 if total & 1 else 0)
    return data + struct.pack("<I", total ^ 0xFFFFFFFF)


def zarr3_files(data, chunks, codecs, shards=None, index_first=False, fill=0):
    """The files of a Zarr 3 array by their names. Chunks of nothing but the fill value are left out."""
    settings = {"bytes": {"endian": "little"}, "big": {"endian": "big"},
                "transpose": {"order": np.roll(range(data.ndim), 1).tolist()}}
    packers = {"transpose": lambda part: part.transpose(settings["transpose"]["order"]),
               "bytes": np.ndarray.tobytes, "big": lambda part: part.byteswap().tobytes(),
               "gzip": numcodecs.GZip().encode, "zstd": numcodecs.Zstd().encode,
               "blosc": numcodecs.Blosc().encode, "crc32c": with_crc32c}
    listed = [{"name": name.replace("big", "bytes"), "configuration": settings.get(name, {})}
              for name in codecs]

    def parts(array, shape):
        array = np.pad(array, [(0, -length % step) for length, step in zip(array.shape, shape)],
                       constant_values=fill)
        for place in np.ndindex(*np.floor_divide(array.shape, shape)):
            part = array[tuple(slice(at * step, (at + 1) * step) for at, step in zip(place, shape))]
            yield place, None if (part == fill).all() else part

    def chunk(part):
        return bytes(functools.reduce(lambda value, name: packers[name](value), codecs, part))

    def shard(whole):
        inner = [part if part is None else chunk(part) for _, part in parts(whole, chunks)]
        body, index = b"", b""
        for part in inner:
            offset = len(body) + (16 * len(inner) + 4 if index_first else 0)
            index += b"\xff" * 16 if part is None else struct.pack("<2Q", offset, len(part))
            body += part or b""
        return with_crc32c(index) + body if index_first else body + with_crc32c(index)

    if shards:
        listed = [{"name": "sharding_indexed", "configuration": {
            "chunk_shape": chunks, "codecs": listed, "index_location": "start" if index_first else "end",
            "index_codecs": [{"name": "bytes"}, {"name": "crc32c"}]}}]
    files = {"zarr.json": json.dumps({
        "zarr_format": 3, "node_type": "array", "shape": data.shape, "data_type": data.dtype.name,
        "chunk_grid": {"name": "regular", "configuration": {"chunk_shape": shards or chunks}},
        "chunk_key_encoding": {"name": "default"}, "fill_value": fill, "codecs": listed}).encode()}
    for place, part in parts(data, shards or chunks):
        if part is not None:
            files["c/" + "/".join(map(str, place))] = (shard if shards else chunk)(part)
    return files


def write_file(name, content):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def write_files(folder, files):
    for name, data in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(data)
    return folder
