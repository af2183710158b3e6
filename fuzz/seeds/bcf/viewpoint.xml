<VisualizationInfo>
  <Components>
    <Component IfcGuid="2O2Fr$t4X7Zf8NOew3FLOH" Selected="true"/>
    <Component Visible="false"><OriginatingSystem>CAD</OriginatingSystem><AuthoringToolId>4711</AuthoringToolId></Component>
    <Component IfcGuid="beam" Color="ff00aa00"/>
    <Component IfcGuid="wall" Color="ff00aa00"/>
  </Components>
  <PerspectiveCamera>
    <CameraViewPoint><X>1,5</X><Y>-4</Y><Z>2</Z></CameraViewPoint>
    <CameraDirection><X>0</X><Y>1</Y><Z>0</Z></CameraDirection>
    <CameraUpVector><X>0</X><Y>0</Y><Z>1</Z></CameraUpVector>
    <FieldOfView>50</FieldOfView>
  </PerspectiveCamera>
  <Lines><Line><StartPoint><X>0</X></StartPoint><EndPoint><X>1</X></EndPoint></Line></Lines>
  <ClippingPlanes><ClippingPlane><Location><Z>3</Z></Location><Direction><Z>1</Z></Direction></ClippingPlane></ClippingPlanes>
  <Bitmaps><Bitmap>PNG</Bitmap><Reference>logo.png</Reference><Normal><Y>1</Y></Normal><Up><Z>1</Z></Up><Height>1</Height></Bitmaps>
</VisualizationInfo>
