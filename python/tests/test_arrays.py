import copy
import gc

import numpy as np
import pytest
from support import noise

import spirfft


@pytest.mark.parametrize(
    "dtype", ["?", "i2", "u4", "f2", ">f4", "f8", "c8", ">c16", np.longdouble, np.clongdouble]
)
def test_values_come_back_exactly(dtype):
    x = (100 * (1 + noise((3, 5), np.result_type(dtype, np.float32)))).astype(dtype).T
    array = spirfft.to_device(x)
    assert array.shape == (5, 3)
    assert array.numpy().dtype == x.dtype.newbyteorder("=")
    np.testing.assert_array_equal(np.asarray(array), x)


def test_bfloat16_rounds_once_to_nearest_even():
    cases = {
        1 + 2**-8: 0x3F80,
        1 + 3 * 2**-8: 0x3F82,
        1 + 2**-8 + 2**-40: 0x3F81,  # a tie once it has been through float32
        -2.0: 0xC000,
        2.0**-133: 0x0001,
        2.0**-134: 0x0000,
        np.inf: 0x7F80,
    }
    stored = spirfft.to_device(list(cases), "bf16").numpy(raw=True)
    assert stored["bf16"].tolist() == list(cases.values())
    assert np.isnan(spirfft.to_device([np.nan], "bf16").numpy()).all()


def test_formats_that_numpy_lacks_have_the_layout_of_c():
    half = spirfft.to_device([1 - 2j], "f16")
    assert half.numpy(raw=True).tobytes() == np.float16([1, -2]).tobytes()
    assert half.numpy().dtype == np.complex64

    words = np.array([1, 2.0**-100, -np.inf, 0])
    wide = spirfft.to_device(words.view(spirfft.storage_dtype("dd")))
    assert wide.numpy(raw=True).tobytes() == words.tobytes()
    assert wide.numpy()[0] == complex(1, -np.inf)
    assert spirfft.to_device([np.inf], "dd").numpy(raw=True).tolist() == [(np.inf, 0)]


@pytest.mark.parametrize(
    ("action", "kind", "words"),
    [
        (lambda: spirfft.DeviceArray((2, -1), "f4"), ValueError, r"shape\[1\] is -1"),
        (lambda: spirfft.DeviceArray((2**32, 2**32 + 1), "u1"), ValueError, "size in bytes"),
        (lambda: spirfft.DeviceArray(2**50, "u1"), MemoryError, "bytes"),
        (lambda: spirfft.DeviceArray(2, object), TypeError, "Python objects"),
        (lambda: spirfft.DeviceArray(2, "f4").write([1j, 2]), TypeError, "complex"),
        (lambda: spirfft.DeviceArray(2, "f4").write([1, 2, 3]), ValueError, r"\(3,\)"),
        (lambda: spirfft.to_device([1], "float"), ValueError, "'f32'"),
        (lambda: copy.deepcopy(spirfft.to_device([1])), TypeError, "one device"),
        (lambda: spirfft.Context("no such device"), spirfft.Error, "no such device"),
        (lambda: spirfft.Context(disable="doubles"), ValueError, "'float64'"),
    ],
)
def test_a_bad_argument_is_named(action, kind, words):
    with pytest.raises(kind, match=words):
        action()


def test_an_array_keeps_its_context_alive():
    assert spirfft.device_count() >= 1
    context = spirfft.Context(0, disable=["float64", "int64"])
    assert not context.device.features & {"float64", "int64"}
    cycle = [spirfft.to_device([1, 2], context=context)]
    cycle.append(cycle)
    del context
    gc.collect()
    assert cycle[0].numpy().tolist() == [1, 2]
    del cycle
    gc.collect()
