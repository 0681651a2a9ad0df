/* Finding devices. */
#include "cuda/launch.cuh"

int sk_gpu_count(const char **why) {
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    *why = status == cudaErrorInsufficientDriver
               ? "no NVIDIA driver was found, or it is older than this build's CUDA"
           : status == cudaSuccess || status == cudaErrorNoDevice ? "no GPU is visible"
                                                                  : cudaGetErrorString(status);
    return status == cudaSuccess ? count : 0;
}

bool sk_gpu_describe(int device, sk_gpu *found, const char **why) {
    cudaDeviceProp properties;
    cudaFuncAttributes attributes;
    cudaError_t status = cudaSetDevice(device);
    if (status == cudaSuccess) status = cudaFuncGetAttributes(&attributes, sk_measuring_kernel());
    if (status == cudaSuccess) status = cudaGetDeviceProperties(&properties, device);
    *why = cudaGetErrorString(status);
    if (status != cudaSuccess) return false;
    memcpy(found->name, properties.name, sizeof found->name);
    memcpy(found->identity, &properties.uuid, sizeof found->identity);
    found->multiprocessors = properties.multiProcessorCount;
    found->memory = (double)properties.totalGlobalMem;
    return true;
}
