export interface Viewport {
  centre: [number, number];
  zoom: number;
}

export interface StationMarker {
  name: string;
  freeBikes: number;
  freeDocks: number;
}

export enum RideState {
  Reserved,
  Riding,
  Paused,
  Finished,
}

export const MARKER_COLOURS = {
  empty: "#d33",
  low: "#fa0",
  plenty: "#2a4",
  closed: "#888",
};

export class StationMap {
  zoomIn(): void {
    this.viewport.zoom = Math.min(19, this.viewport.zoom + 1);
  }

  zoomOut(): void {
    this.viewport.zoom = Math.max(3, this.viewport.zoom - 1);
  }

  centreOnRider(): void {
    navigator.geolocation.getCurrentPosition((position) => this.panTo(position.coords));
  }

  drawMarker(marker: StationMarker): void {
    this.canvas.fillStyle = marker.freeBikes ? MARKER_COLOURS.plenty : MARKER_COLOURS.empty;
    this.canvas.fillText(marker.name, ...this.project(marker));
  }

  drawRoute(points: [number, number][]): void {
    for (const point of points) this.canvas.lineTo(...point);
    this.canvas.stroke();
  }

  toggleDarkTheme(): void {
    document.body.classList.toggle("dark");
  }
}
