"""The figures that the paper prints, in percent."""

from typing import NamedTuple


class Published(NamedTuple):
    questions: int
    accuracy: float
    em: float
    f1: float


CNN, BERT = Published(5219, 75.59, 24.33, 71.32), Published(5219, 87.53, 52.14, 84.34)

BY_LIMITS = {
    (5, 3): Published(1692, 76.27, 39.65, 79.44),
    (5, 4): Published(2279, 76.00, 38.65, 78.25),
    (6, 3): Published(2336, 74.52, 31.16, 76.65),
    (6, 4): Published(3262, 75.33, 32.58, 76.17),
    (7, 3): Published(2855, 75.09, 29.59, 74.14),
    (7, 4): Published(4075, 74.80, 27.43, 73.64),
    (8, 3): Published(3225, 75.57, 27.50, 73.49),
    (8, 4): Published(4673, 75.27, 26.73, 72.71),
    (9, 3): Published(3382, 75.99, 28.50, 71.72),
    (9, 4): Published(5024, 75.55, 25.55, 71.56),
    (10, 3): Published(3521, 76.15, 27.40, 72.29),
    (10, 4): CNN,
}

REPEATS = CNN, Published(5219, 76.21, 26.03, 69.39), Published(5219, 76.28, 26.38, 67.78)

BY_SIZE = {
    250: Published(5219, 66.86, 13.30, 66.82),
    500: Published(5219, 72.51, 19.41, 69.49),
    2500: Published(5219, 75.67, 23.81, 68.84),
    5000: Published(5219, 75.92, 25.07, 67.26),
    50000: Published(5219, 75.42, 24.76, 71.19),
}

# By s, and by local (L) and global (G) features.
BY_FEATURES = {
    (5, "L+G"): Published(461, 73.82, 26.89, 72.75),
    (5, "G"): Published(461, 73.35, 24.72, 70.37),
    (5, "L"): Published(461, 73.39, 25.16, 72.01),
    (10, "L+G"): CNN,
    (10, "G"): Published(5219, 75.92, 24.96, 70.12),
    (10, "L"): Published(5219, 76.13, 25.25, 68.35),
}
