<script lang="ts">
  import jsQR from "jsqr";
  import { messageOf } from "../../core/errors.ts";

  const { onread }: { onread: (text: string) => void } = $props();
  const LOOK_EVERY_MS = 200;
  let problem = $state<string>();

  function codeIn(video: HTMLVideoElement): string | undefined {
    const { videoWidth: width, videoHeight: height } = video;
    const context = width > 0 && new OffscreenCanvas(width, height).getContext("2d");
    if (!context) return undefined;
    context.drawImage(video, 0, 0);
    return jsQR(context.getImageData(0, 0, width, height).data, width, height)?.data;
  }

  function scan(video: HTMLVideoElement) {
    const camera = navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment" } }).then(
      (stream) => (video.srcObject = stream),
      (error: unknown) => void (problem = messageOf(error)),
    );
    const timer = setInterval(() => {
      const text = codeIn(video);
      if (text) onread(text);
    }, LOOK_EVERY_MS);
    return () => {
      clearInterval(timer);
      void camera.then((stream) => stream?.getTracks().forEach((track) => track.stop()));
    };
  }
</script>

{#if problem}
  <p class="notice warn" role="alert">The camera is not available ({problem}). Paste the link instead.</p>
{:else}
  <video autoplay muted playsinline aria-label="What the camera sees" {@attach scan}></video>
{/if}

<style>
  video {
    width: 100%;
    max-height: 16rem;
    border-radius: var(--radius);
    background: #000;
    object-fit: cover;
  }
</style>
