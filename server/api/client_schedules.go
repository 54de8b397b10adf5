package api

import (
	"context"
	"net/http"
)

// CreateSchedule adds a schedule.
func (c *Client) CreateSchedule(ctx context.Context, in NewSchedule) (Schedule, error) {
	return call[Schedule](ctx, c, request{method: http.MethodPost, url: c.Endpoint("schedules"), body: in})
}

// PatchSchedule changes a schedule.
func (c *Client) PatchSchedule(ctx context.Context, name string, in SchedulePatch) (Schedule, error) {
	return call[Schedule](ctx, c, request{method: http.MethodPatch, url: c.Endpoint("schedules", name), body: in})
}

// RemoveSchedule removes a schedule. What it has started carries on.
func (c *Client) RemoveSchedule(ctx context.Context, name string) error {
	return c.do(ctx, request{method: http.MethodDelete, url: c.Endpoint("schedules", name)})
}

// RunSchedule starts a schedule's work now.
func (c *Client) RunSchedule(ctx context.Context, name string) (Filed, error) {
	return call[Filed](ctx, c, request{method: http.MethodPost, url: c.Endpoint("schedules", name, "runs")})
}

// Schedule reads a schedule.
func (c *Client) Schedule(ctx context.Context, name string) (Schedule, error) {
	return call[Schedule](ctx, c, request{method: http.MethodGet, url: c.Endpoint("schedules", name)})
}

// Schedules lists the schedules.
func (c *Client) Schedules(ctx context.Context) ([]Schedule, error) {
	reply, err := call[Schedules](ctx, c, request{method: http.MethodGet, url: c.Endpoint("schedules")})
	return reply.Schedules, err
}

// PreviewSchedule gives the next runs that a schedule would have.
func (c *Client) PreviewSchedule(ctx context.Context, in Timing) (Times, error) {
	query := params(map[string]any{"when": in.When, "zone": in.Zone})
	return call[Times](ctx, c, request{method: http.MethodGet, url: c.Endpoint("schedule-preview"), query: query})
}
