#include "dsp/front_end.h"

#include "dsp/anchor_view.h"
#include "dsp/paper_views.h"
#include "dsp/scene_view.h"
#include "dsp/survey.h"

namespace gr::jamrec::dsp {
namespace {

using namespace shape;

//! The default views: a few anchors seen closely, and the whole CPI in scalars.
class CpiViews : public FrontEnd {
public:
    CpiViews(const Radar& radar, const std::vector<float>& background_spectrum, Effort effort)
        : d_analysis(radar, effort), d_peeler(d_analysis.radar, d_analysis.map, d_analysis.doppler),
          d_survey(d_analysis.map, d_analysis.doppler, d_peeler),
          d_diffuse(d_analysis.radar, d_analysis.map),
          d_anchor(d_analysis.radar, d_analysis.doppler, d_analysis.map, d_diffuse, effort),
          d_scene(d_analysis, d_diffuse, background_spectrum) {
        d_analysis.has_background = !background_spectrum.empty();
    }

    const Layout& layout() const override { return layout_of("cpi"); }

    void process(const cf32* cpi, float* item) override {
        d_analysis.run(cpi, layout(), item);
        d_peeler.update();
        d_diffuse.update();
        const std::vector<Anchor> chosen = choose_anchors(
            d_analysis.map, d_analysis.doppler, d_peeler, d_survey, d_analysis.returns,
            d_survey.candidates(d_analysis.returns, d_diffuse.peak()));
        for (std::size_t i = 0; i < chosen.size(); ++i) {
            d_anchor.write(chosen[i], chosen.front(),
                           item + layout().offset("pc_tf") + i * 2 * tile_bands * tile_delays,
                           item + layout().offset("rd") + i * cuts * cut_points,
                           {item + layout().offset("anchor") + i * anchor_scalars, anchor_scalars});
        }
        d_scene.write({item + layout().offset("scene"), scene_scalars});
    }

private:
    Analysis d_analysis;
    Peeler d_peeler;
    Survey d_survey;
    DiffuseView d_diffuse;
    AnchorView d_anchor;
    SceneView d_scene;
};

} // namespace

std::unique_ptr<FrontEnd> make_front_end(const Radar& radar, const std::string& format,
                                         const std::vector<float>& background_spectrum,
                                         Effort effort) {
    if (&layout_of(format) == &layout_of("paper")) {
        return std::make_unique<PaperViews>(radar, effort);
    }
    return std::make_unique<CpiViews>(radar, background_spectrum, effort);
}

} // namespace gr::jamrec::dsp
