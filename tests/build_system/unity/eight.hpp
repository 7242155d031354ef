#pragma once

constexpr int eight = 8;
