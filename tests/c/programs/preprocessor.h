#pragma once

static int from_header(int n) { return n * __LINE__; }
