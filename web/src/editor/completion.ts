import {
  completeAnyWord,
  snippetCompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { language, syntaxTree } from "@codemirror/language";
import { CONSTANTS, INDEX_VARIABLES, KEYWORDS, TYPES } from "./words";

const FUNCTIONS = `
  __syncthreads() __syncwarp() __threadfence() __threadfence_block() __activemask()
  __shfl_sync(mask,value,lane) __shfl_up_sync(mask,value,delta) __shfl_down_sync(mask,value,delta)
  __shfl_xor_sync(mask,value,laneMask) __ballot_sync(mask,predicate) __all_sync(mask,predicate)
  __any_sync(mask,predicate) __match_any_sync(mask,value) __reduce_add_sync(mask,value)
  atomicAdd(address,value) atomicSub(address,value) atomicMin(address,value)
  atomicMax(address,value) atomicExch(address,value) atomicCAS(address,compare,value)
  atomicAnd(address,value) atomicOr(address,value) __ldg(address) __popc(x) __clz(x) __ffs(x)
  __brev(x) __expf(x) __logf(x) __fdividef(x,y) __float_as_int(x) __int_as_float(x)
  __half2float(x) __float2half(x) __hadd2(a,b) __hfma2(a,b,c) fmaf(a,b,c) fmaxf(a,b) fminf(a,b)
  fabsf(x) expf(x) exp2f(x) logf(x) sqrtf(x) rsqrtf(x) tanhf(x) erff(x) make_float2(x,y)
  make_float4(x,y,z,w) printf(format) cudaMalloc(pointer,bytes) cudaMallocManaged(pointer,bytes)
  cudaMallocHost(pointer,bytes) cudaFree(pointer) cudaFreeHost(pointer)
  cudaMemcpy(to,from,bytes,kind) cudaMemcpyAsync(to,from,bytes,kind,stream)
  cudaMemcpyToSymbol(symbol,from,bytes) cudaMemset(pointer,value,bytes)
  cudaMemsetAsync(pointer,value,bytes,stream) cudaDeviceSynchronize() cudaGetLastError()
  cudaGetErrorString(error) cudaGetDeviceProperties(properties,device)
  cudaDeviceGetAttribute(value,attribute,device) cudaFuncSetAttribute(kernel,attribute,value)
  cudaStreamCreate(stream) cudaStreamSynchronize(stream) cudaStreamWaitEvent(stream,event)
  cudaEventCreate(event) cudaEventRecord(event,stream) cudaEventSynchronize(event)
  cudaEventElapsedTime(milliseconds,start,stop)`;

const TRITON_FUNCTIONS = `
  program_id(axis) num_programs(axis) arange(start,end) load(pointer,mask,other)
  store(pointer,value,mask) zeros(shape,dtype) full(shape,value,dtype) where(condition,x,y)
  dot(a,b,acc) sum(x,axis) max(x,axis) min(x,axis) argmax(x,axis) cumsum(x,axis) sort(x)
  maximum(x,y) minimum(x,y) abs(x) exp(x) log(x) sqrt(x) rsqrt(x) sigmoid(x) cdiv(x,y) trans(x)
  reshape(x,shape) atomic_add(pointer,value,mask) atomic_max(pointer,value,mask)
  atomic_min(pointer,value,mask) static_range(start,end) device_print(prefix,value)`;
const TRITON_TYPES = "constexpr float16 bfloat16 float32 float64 int8 int32 int64 uint32";

const COPY_KINDS = ["HostToDevice", "DeviceToHost", "DeviceToDevice"].map((k) => `cudaMemcpy${k}`);

const SNIPPETS = [
  ["kernel", "a __global__ function", "__global__ void ${name}(${parameters}) {\n\t${}\n}"],
  ["index", "this thread's index", "int ${i} = blockIdx.x * blockDim.x + threadIdx.x;${}"],
  ["launch", "a kernel launch", "${kernel}<<<${blocks}, ${threads}>>>(${arguments});"],
  [
    "gridstride",
    "a grid-stride loop",
    "for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < ${N}; i += gridDim.x * blockDim.x) {\n\t${}\n}",
  ],
] as const;

const named = (type: string) => (label: string) => ({ label, type });

function describeFunction(signature: string): Completion {
  const [label = "", ...rest] = signature.split("(");
  return { label, type: "function", detail: `(${rest.join("").replaceAll(",", ", ")}` };
}

const OPTIONS: Completion[] = [
  ...KEYWORDS.map(named("keyword")),
  ...TYPES.map(named("type")),
  ...[...INDEX_VARIABLES, ...CONSTANTS, ...COPY_KINDS].map(named("constant")),
  ...FUNCTIONS.trim().split(/\s+/).map(describeFunction),
  ...SNIPPETS.map(([label, detail, text]) => snippetCompletion(text, { label, detail, boost: -9 })),
];
const KNOWN = new Set(OPTIONS.filter(({ apply }) => !apply).map(({ label }) => label));

const AFTER_TL = [
  ...TRITON_FUNCTIONS.trim().split(/\s+/).map(describeFunction),
  ...TRITON_TYPES.split(" ").map(named("type")),
];

/** CUDA's words and the file's own. After a dot, only the file's; and after `tl.`, Triton's. */
export async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  if (/comment|string/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name)) {
    return null;
  }
  const word = context.matchBefore(/\w*/);
  if (!word || /^\d/.test(word.text) || (word.text.length < 2 && !context.explicit)) return null;
  const own = (await completeAnyWord(context))?.options ?? [];
  let options = context.matchBefore(/\btl\.\w*/) ? AFTER_TL : own;
  if (context.state.facet(language)?.name === "cuda" && !context.matchBefore(/(\.|->)\w*/)) {
    options = [...OPTIONS, ...own.filter(({ label }) => !KNOWN.has(label))];
  }
  return { from: word.from, options, validFor: /^\w{2,}$/ };
}
