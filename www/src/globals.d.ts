/** The bundled worker, which the build puts here as text. */
declare const WORKER_SOURCE: string;

declare module "*.svg" {
  const dataUrl: string;
  export default dataUrl;
}

// The File System Access API, which only some browsers have.
interface Window {
  showOpenFilePicker?(): Promise<FileSystemFileHandle[]>;
}

interface DataTransferItem {
  getAsFileSystemHandle?(): Promise<FileSystemHandle | null>;
}
