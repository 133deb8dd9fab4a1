/** The bundled worker, which the build puts here as text. */
declare const WORKER_SOURCE: string;

declare module "*.svg" {
  const dataUrl: string;
  export default dataUrl;
}
