# Everything that warpgauge needs except the NVIDIA driver, without root:
#   conda env create -f environment.yml && conda activate warpgauge
name: warpgauge
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version=12.9 # runs on every driver from 525 on
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-cccl
  - cuda-cupti-dev
  - cuda-nvtx-dev
  - cuda-sanitizer-api
  - gxx=13
  - cmake>=3.25
  - ninja
  - benchmark>=1.7.1
  - libboost-devel
  - fmt
  - nlohmann_json
  - gtest
  - gmock
  - python>=3.10 # another Python would load an older libstdc++ than this g++'s module needs
  - pip
